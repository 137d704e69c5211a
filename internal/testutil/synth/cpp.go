package synth

import (
	"fmt"
	"strings"
	"testing/fstest"
)

const builder = `#pragma once

#define REGISTER_TOOL(Class) static const bool b##Class = RegisterTool(new Class())

class FSchema
{
public:
	FSchema& Field(const FString& Name, const FString& Type, const FString& Description)
	{
		Add(Name, Type)->SetStringField(TEXT("description"), Description);
		return *this;
	}
	FSchema& Choice(const FString& Name, const TArray<FString>& Members)
	{
		Add(Name, TEXT("string"))->SetArrayField(TEXT("enum"), ToJson(Members));
		return *this;
	}
	FSchema& Object(const FString& Name, TFunction<void(FSchema&)> Fill)
	{
		Properties->SetObjectField(Name, Nested(Fill));
		return *this;
	}
	FSchema& List(const FString& Name, TFunction<void(FSchema&)> Fill)
	{
		Add(Name, TEXT("array"))->SetObjectField(TEXT("items"), Nested(Fill));
		return *this;
	}
	FSchema& Require(const TArray<FString>& Names)
	{
		Required.Append(Names);
		return *this;
	}
	TSharedPtr<FJsonObject> Build() const
	{
		TSharedPtr<FJsonObject> Schema = MakeShared<FJsonObject>();
		Schema->SetStringField(TEXT("type"), TEXT("object"));
		Schema->SetObjectField(TEXT("properties"), Properties);
		Schema->SetArrayField(TEXT("required"), ToJson(Required));
		return Schema;
	}

private:
	TSharedPtr<FJsonObject> Add(const FString& Name, const FString& Type)
	{
		TSharedPtr<FJsonObject> Schema = MakeShared<FJsonObject>();
		Schema->SetStringField(TEXT("type"), Type);
		Properties->SetObjectField(Name, Schema);
		return Schema;
	}
	static TSharedPtr<FJsonObject> Nested(const TFunction<void(FSchema&)>& Fill)
	{
		FSchema Inner;
		Fill(Inner);
		return Inner.Build();
	}
	static TArray<TSharedPtr<FJsonValue>> ToJson(const TArray<FString>& Texts)
	{
		TArray<TSharedPtr<FJsonValue>> Values;
		for (const FString& Text : Texts)
		{
			Values.Add(MakeShared<FJsonValueString>(Text));
		}
		return Values;
	}

	TSharedPtr<FJsonObject> Properties = MakeShared<FJsonObject>();
	TArray<FString> Required;
};
`

const toolClass = `#include "Schema.h"

class F%[1]s
{
public:
	FString GetName() const { return TEXT("%[1]s"); }

	TSharedPtr<FJsonObject> BuildInputSchema() const
	{
		return FSchema().Choice(TEXT("action"), {%[2]s}).Require({TEXT("action")})%[3]s.Build();
	}
};

REGISTER_TOOL(F%[1]s);
`

func writeCPP(files fstest.MapFS, tools []Tool, style Style) {
	put(files, "plugin/Tools/Schema.h", builder)
	for _, tool := range tools {
		put(files, "plugin/Tools/"+tool.Name+".cpp", fmt.Sprintf(toolClass, tool.Name, texts(tool.Actions, style), builderCalls(tool.Properties, style)))
	}
}

func texts(names []string, style Style) string { return style.list(names, `TEXT("`, `")`) }

func builderCalls(all []Property, style Style) string {
	var text strings.Builder
	for _, p := range reordered(style, all) {
		text.WriteString(style.gap())
		switch {
		case p.Members != nil:
			fmt.Fprintf(&text, `.Choice(TEXT("%s"), {%s})`, p.Name, texts(p.Members, style))
		case p.Children != nil:
			method := map[string]string{"object": "Object", "array": "List"}[p.Type]
			fmt.Fprintf(&text, `.%s(TEXT("%s"), [](FSchema& S) { S%s; })`, method, p.Name, builderCalls(p.Children, style))
		default:
			fmt.Fprintf(&text, `.Field(TEXT("%[1]s"), TEXT("%[2]s"), TEXT("The %[1]s of the selected track."))`, p.Name, p.Type)
		}
	}
	if required := requiredNames(all); required != nil {
		fmt.Fprintf(&text, ".Require({%s})", texts(required, style))
	}
	return text.String()
}

#include "Engine.h"

static FReply SetState(const TSharedPtr<FJsonObject>& Params)
{
	return Engine::SetState(Params->GetStringField(TEXT("track")), Params->GetStringField(TEXT("state")));
}

static FReply SetGain(const TSharedPtr<FJsonObject>& Params)
{
	double Seconds = 0;
	Params->TryGetNumberField(TEXT("fadeSeconds"), Seconds);
	return Engine::FadeTo(Params->GetStringField(TEXT("track")), Params->GetNumberField(TEXT("gain")), Seconds);
}

static FReply SetEq(const TSharedPtr<FJsonObject>& Params)
{
	FString Preset;
	if (!Params->TryGetStringField(TEXT("preset"), Preset))
	{
		return MakeError(TEXT("Name a preset."));
	}
	return Engine::SetEq(Params->GetStringField(TEXT("track")), Preset, Params->GetObjectField(TEXT("band")));
}

static FReply Roll(const FString& Command, const TSharedPtr<FJsonObject>& Params)
{
	const FFade Fade{Params->GetNumberField(TEXT("fadeSeconds")), Params->GetStringField(TEXT("curve"))};
	return Command.EndsWith(TEXT("play")) ? Engine::Play(Params->GetIntegerField(TEXT("bar")), Fade) : Engine::Stop(Fade);
}

void RegisterCommands(FRouter& Router)
{
	Router.AddCommand(TEXT("set_state"), &SetState);
	Router.AddCommand(TEXT("set_gain"), &SetGain);
	Router.AddCommand(TEXT("set_eq"), &SetEq);
	Router.AddCommand(TEXT("transport_play"), &Roll);
	Router.AddCommand(TEXT("transport_stop"), &Roll);
}

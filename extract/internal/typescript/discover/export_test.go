package discover

import (
	"strings"
	"testing"
)

func TestExport(t *testing.T) {
	const prelude = "const tool = name => ({name, inputSchema: {type: 'object'}, run() {}});\n"
	for text, want := range map[string]string{
		"export const tools = [tool('a'), tool('b'), tool('a')]":                                                          "[a b a]",
		"const tools = {first: tool('a'), b: {inputSchema: {}}, group: [tool('c')]}":                                      "[a b c]",
		"const tools = new Map([['x', tool('a')]])":                                                                       "[a]",
		"const one = tool('a'); export {one as tools}":                                                                    "[a]",
		"export async function tools(options) { return [tool('a'), ...(options.b ? [tool('b')] : [])] }":                  "[a b?]",
		"export const tools = {tools: [tool('a')], nextCursor: 1}":                                                        "[a]",
		"class T { get name() { return 'a' } inputSchema = {} }; const tools = [new T]":                                   "[a]",
		"export const tools = [tool('a') /* , tool('b') */]; tools.push(tool('c'))":                                       "[a c]",
		"import {more} from 'pkg'; export const tools = [tool('a'), ...more]":                                             "[a ...]",
		"export const tools = [tool('a'), 'b']":                                                                           "[a ...]",
		"export const tools = [tool('a')]; throw new Error('broken')":                                                     "[a ...]",
		"export const tools = [tool('a')]; use({setUp() { tools.push(tool('b')) }})":                                      "[a ...]",
		"export {tools} from './b'\n-- b.ts --\nexport const tools = [{name: 'a'}]; throw 1":                              "[a ...]",
		"let memo; export function tools() { return memo ??= [tool('a')] }":                                               "[a]",
		"export const tools = [tool('a')]; export function add(t) { tools.push(t) }":                                      "[a]",
		"export const tools = []; export function add(t) { tools.push(t) }\n-- start.ts --\nadd(1)":                       "[...]",
		"export * from './all'\n-- all.ts --\nexport * as tools from './one'\n-- one.ts --\nexport const a = {name: 'a'}": "[a]",
	} {
		result, err := Tools(request(prelude+text, "main.ts", "tools"))
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := names(result.Tools); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestExportErrors(t *testing.T) {
	for text, want := range map[string]string{
		"export const tool = [{name: 'a'}]": `export: no value named "tools" is declared in "main.ts"; did you mean "tool"?`,
		"export const tools = []":           `export: "tools" holds no tools`,
		"export const tools = [[{":          `main.ts:1:1: cannot find "tools": there is a syntax error`,
	} {
		if _, err := Tools(request(text, "main.ts", "tools")); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s\n got %v\nwant %s", text, err, want)
		}
	}
}

func TestPlacesAndRepeatedKeys(t *testing.T) {
	result, err := Tools(request(`import {shared, actions} from './shared';
const tools = [structuredClone({name: 'mixer', inputSchema: {properties: {
  ...shared, gain: {type: 'number'},
  pan: {}, pan: {enum: actions},
}}})];
-- shared.ts --
export const shared = {gain: {type: 'string', minLength: 1}, bus: {}};
export const actions = ['mute',
  'solo'];`, "main.ts", "tools"))
	if err != nil {
		t.Fatal(err)
	}
	properties := result.Tools.Items[0].Get("inputSchema", "properties")
	if got, want := show(properties), "{gain:{type:number} bus:{} pan:{enum:[mute solo]}}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if len(properties.Replaced) != 1 || properties.Replaced[0].At.Position().String() != "main.ts:4:3" {
		t.Errorf("want only the first pan replaced, got %v", properties.Replaced)
	}
	if got := properties.Get("pan", "enum").Items[1].At.Position().String(); got != "shared.ts:3:3" {
		t.Errorf("solo is at %s", got)
	}
}

package zod_test

import (
	"strings"
	"testing"

	"audit/internal/jsontree"
)

// sketch spells JSON briefly: ? is an unknown, a trailing ... more that is unknown, and ~ marks a conditional part.
func sketch(n *jsontree.Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, sketch(item))
	}
	for _, member := range n.Members {
		if member.Key != "$schema" && member.Key != "additionalProperties" {
			parts = append(parts, member.Key+":"+sketch(member.Value))
		}
	}
	if n.Unknown != nil {
		parts = append(parts, "...")
	}
	text := map[jsontree.Kind]string{
		jsontree.UnknownKind: "?", jsontree.Array: "[" + strings.Join(parts, " ") + "]", jsontree.Object: "{" + strings.Join(parts, " ") + "}",
	}[n.Kind] + n.Text
	if n.Conditional {
		return "~" + text
	}
	return text
}

func TestUnknownsCarryThrough(t *testing.T) {
	for _, c := range []struct{ shape, want string }{
		{`{ a: z.string().describe(remote).default(remote) }`, `{a:{type:string description:? default:?}}`},
		{`{ a: z.string().describe(flag ? 'x' : 'y') }`, `{a:{type:string description:?}} [a]`},
		{`{ a: z.number().max(remote) }`, `{a:{type:number maximum:?}} [a]`},
		{`{ a: remote }`, `{a:?} [~a]`},
		{`{ a: z.array(remote).optional() }`, `{a:{type:array items:?}}`},
		{`{ a: z.string().shout(), b: z.null() }`, `{a:? b:{type:null}} [~a b]`},
		{`{ a: z.templateLiteral(['x']), b: z.null() }`, `{a:? b:{type:null}} [~a b]`},
		{`{ ...remote, a: z.null() }`, `{a:{type:null} ...} [a ...]`},
		{`z.object({ a: z.null() }).extend(remote)`, `{a:{type:null} ...} [a ...]`},
		{`{ a: z.enum(['x', ...remote]) }`, `{a:{type:string enum:[x ...]}} [a]`},
		{`{ a: z.enum(remote) }`, `{a:{type:string enum:[...]}} [a]`},
		{`{ a: z.enum(flag ? ['x', 'y'] : ['x']) }`, `{a:{type:string enum:[x ~y]}} [a]`},
		{`{ a: z.enum(['x', 'y']).exclude(remote) }`, `{a:?} [~a]`},
		{`{ a: z.null(), ...(flag && { b: z.null() }) }`, `{a:{type:null} b:~{type:null}} [a ~b]`},
		{`((s) => ({ a: flag ? s : s.optional() }))(z.string())`, `{a:{type:string}} [~a]`},
		{`{ a: flag ? z.string() : z.number() }`, `{a:{type:?}} [a]`},
		{`z.object({ a: z.null(), b: z.null() }).omit(flag ? { b: true } : {})`, `{a:{type:null} b:~{type:null}} [a ~b]`},
		{`((s) => (remote(s), s))(z.object({ a: z.null() }))`, `{a:{type:null}} [a]`},
		{`((s) => (remote(s), z.object(s)))({ a: z.null() })`, `{...} [...]`},
		{`{ a: z.lazy(() => { throw new Error(); }) }`, `{a:?} [~a]`},
	} {
		for _, version := range []string{"3.25.76", "4.4.3"} {
			schema := evaluate(t, version, "import z from 'zod'; export const result = input("+c.shape+")")
			got := sketch(schema.Get("properties"))
			if required := schema.Get("required"); required != nil {
				got += " " + sketch(required)
			}
			if got != c.want {
				t.Errorf("zod %s: %s\n got %s\nwant %s", version, c.shape, got, c.want)
			}
		}
	}
}

func TestUnknownsSayWhy(t *testing.T) {
	for _, c := range []struct{ version, code, place, reason string }{
		{"3.25.0", `input({ a: z.preprocess(remote, z.number()) })`, "preprocess(", "not modelled"},
		{"3.25.0", `zodToJsonSchema(z.object({}), { target: 'openAi' })`, "'openAi'", "`target` is not modelled"},
		{"3.25.0", `zodToJsonSchema(z.object({}), remote)`, "remote", "not modelled"},
		{"3.25.0", `input({ a: (function bus() { return z.lazy(() => z.array(bus())); })() })`, "", "nests deeper"},
		{"4.4.0", `input({ a: z.date() })`, "date()", "throws when it converts a date"},
		{"4.4.0", `z.toJSONSchema(z.object({}), { cycles: 'throw' })`, "'throw'", "`cycles` is not modelled"},
		{"4.9.0", `input({ a: z.null() })`, "", "zod 4.9 is newer"},
		{"4.4.0", `input({ a: z.iso.time({ precision: 3 }) })`, "time(", "`precision`"},
		{"4.4.0", `input({ a: z.null(), b: { type: 'string' } })`, "{ type", "expects a schema"},
		{"workspace:*", `input({ a: z.null() })`, "'zod'", "zod 3 or 4"},
	} {
		const imports = "import { z } from 'zod'; import zodToJsonSchema from 'zod-to-json-schema';"
		unknown := evaluate(t, c.version, imports+"export const result = "+c.code).FirstUnknown()
		if unknown == nil || !strings.Contains(unknown.Reason, c.reason) || !strings.HasPrefix(unknown.At.Text(), c.place) {
			t.Errorf("%s: got %+v, want %q at %s", c.code, unknown, c.reason, c.place)
		}
	}
}

func TestSharedPartsCannotExplode(t *testing.T) {
	schema := evaluate(t, "4.4.0", `import { z } from 'zod';
		let bus = z.null();
		for (let i = 0; i < 60; i++) bus = z.tuple([bus, bus]);
		export const result = input({ bus });`)
	if unknown := schema.FirstUnknown(); unknown == nil || !strings.Contains(unknown.Reason, "limit") {
		t.Errorf("got %+v, want a spent budget", unknown)
	}
}

func TestKeysAndMembersKeepTheirPlaces(t *testing.T) {
	for _, version := range []string{"3.25.76", "4.4.3"} {
		schema := evaluate(t, version, `const { object, enum: oneOf } = require('zod');
			const ACTIONS = ['mute'];
			const base = object({ action: oneOf([...ACTIONS, "solo"]) });
			export const result = input(base.extend({}).pick({ action: true }).shape);`)
		action, _ := schema.Get("properties").Member("action")
		members := action.Value.Get("enum").Items
		if line := action.At.Position().Line; line != 4 || action.At.Text() != "action" || members[0].At.Text() != "'mute'" ||
			members[1].At.Text() != `"solo"` {
			t.Errorf("zod %s: the key is at line %d, and the members at %s and %s", version, line, members[0].At.Text(), members[1].At.Text())
		}
	}
}

package schema

import "testing"

func TestPartsOfASubject(t *testing.T) {
	for _, c := range []struct {
		subject, path, member string
		depth                 int
		isOutput, isCondition bool
	}{
		{subject: "mix", path: "mix"},
		{subject: "mix.action=a=b", path: "action=a=b", member: "a=b", depth: 1},
		{subject: "mix.bands[].gain", path: "bands[].gain", depth: 3},
		{subject: "mix:output.level", path: "mix:output.level", depth: 1, isOutput: true},
		{subject: "mix:if.mode", path: "mix:if.mode", depth: 1, isCondition: true},
	} {
		if got := PathIn("mix", c.subject); got != c.path {
			t.Errorf("the path of %s is %q", c.subject, got)
		}
		if MemberOf(c.subject) != c.member || Depth(c.subject) != c.depth || IsOutput("mix", c.subject) != c.isOutput || IsCondition(c.subject) != c.isCondition {
			t.Errorf("%s is read wrongly", c.subject)
		}
		if !IsAbout(c.subject, "mix") || IsAbout(c.subject, "mi") {
			t.Errorf("%s is given to the wrong tool", c.subject)
		}
	}
	if IsWithin("mix.mode=a", "mix.mode") || !IsWithinOrMember("mix.mode=a", "mix.mode") || IsWithinOrMember("mix.mode b", "mix.mode") {
		t.Error("a member is not told from a part")
	}
}

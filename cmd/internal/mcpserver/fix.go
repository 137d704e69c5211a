package mcpserver

import (
	"slices"
	"strings"
	"unicode/utf8"

	"audit/cmd/internal/project"
	"audit/internal/checkrun"
)

type fixInput struct {
	Tools []string `json:"tools,omitempty" jsonschema:"Only the findings about these tools."`
	Rules []string `json:"rules,omitempty" jsonschema:"Only the findings of these rules, such as parity/action-missing."`
	paging
}

type fixAnswer struct {
	Diff    string           `json:"diff" jsonschema:"A unified diff for git apply in the project's root. A page holds whole files."`
	Page    page             `json:"page" jsonschema:"The page is of the changed files."`
	Fixed   int              `json:"fixed" jsonschema:"How many findings the whole diff removes."`
	Left    checkrun.Summary `json:"left" jsonschema:"The findings that remain with it."`
	Remarks []string         `json:"remarks,omitempty" jsonschema:"What was left alone and why, and the new actions that nothing handles."`
}

func proposeFix(c *call, in fixInput) (fixAnswer, error) {
	patch, left, err := c.Fix(project.FixOptions{Tools: in.Tools, Rules: in.Rules})
	if err != nil {
		return fixAnswer{}, err
	}
	answer := fixAnswer{Fixed: len(patch.Fixed), Left: left.Summary(), Remarks: left.Remarks}
	var diffs []string
	for _, path := range patch.Paths() {
		if diff := string(patch.Diff(path)); utf8.ValidString(diff) && !strings.Contains(diff, "\x00") {
			diffs = append(diffs, diff)
		} else {
			answer.Remarks = append(slices.Clip(answer.Remarks), "The diff lacks "+path+", which is not in UTF-8; `audit fix` edits it.")
		}
	}
	diffs, answer.Page = paginate(diffs, in.paging, detailedPage)
	answer.Diff = strings.Join(diffs, "")
	return answer, nil
}

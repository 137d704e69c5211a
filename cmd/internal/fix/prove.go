package fix

import (
	"fmt"
	"maps"
	"slices"

	"audit/cmd/internal/fix/imitate"
	"audit/cmd/internal/fix/snippet"
	"audit/extract"
	"audit/internal/jsontree"
	"audit/internal/schema"
	"audit/internal/source"
	"audit/rules"
)

// A Pair is two surfaces that parity compares.
type Pair struct {
	Reference, Against string
	// Read evaluates a surface in some state of the files.
	Read func(files *source.Set, name string) (*extract.Surface, error)
	// Compare gives parity's findings.
	Compare func(reference, against *extract.Surface) []rules.Finding
	// Others names the surfaces that must stay as they are, beside the reference.
	Others []string
}

// An attempt is the search for the edits that remove one finding.
type attempt struct {
	finding   rules.Finding
	additions []addition
	// proposals are those that have not failed yet, and reason says why the first one did.
	proposals []imitate.Proposal
	reason    string
}

func (m *attempt) fail(reason string) {
	if m.proposals = m.proposals[1:]; m.reason == "" {
		m.reason = reason
	}
}

// covers reports whether a subject is one that the attempt adds, or lies below one.
func (m *attempt) covers(subject string) bool {
	return slices.ContainsFunc(m.additions, func(a addition) bool {
		return subject == a.subject || a.member == nil && schema.IsWithinOrMember(subject, a.subject)
	})
}

type findingID struct{ rule, subject string }

func idOf(finding rules.Finding) findingID { return findingID{finding.Rule, finding.Subject} }

// A prover tries edits on one state of the files, by evaluating them.
type prover struct {
	Pair
	patch *Patch
	// findings and facts are those from before the edits; facts are by surface and tool.
	findings map[findingID]bool
	facts    map[string]map[string]map[fact]bool
}

// AddMissing makes the additions that some findings of a pair ask for, as far as evaluation proves them right.
func (p *Patch) AddMissing(pair Pair, wanted []rules.Finding) error {
	// What one pass adds may be a template or a place for the next.
	for progress := true; progress; {
		prover, attempts, err := p.plan(pair, wanted)
		if err != nil {
			return err
		}
		proven := prover.prove(attempts)
		if err := p.apply(editsOf(proven)); err != nil {
			return err
		}
		wanted, progress = nil, len(proven) > 0
		for _, m := range attempts {
			switch {
			case len(m.proposals) > 0:
				p.Fixed = append(p.Fixed, m.finding)
			case progress:
				wanted = append(wanted, m.finding)
			default:
				p.Unfixed = append(p.Unfixed, Unfixed{m.finding, m.reason})
			}
		}
		progress = progress && len(wanted) > 0
	}
	return nil
}

func (p *Patch) plan(pair Pair, wanted []rules.Finding) (*prover, []*attempt, error) {
	pr := &prover{Pair: pair, patch: p, findings: map[findingID]bool{}, facts: map[string]map[string]map[fact]bool{}}
	surfaces, err := pr.read(p.Files)
	if err != nil {
		return nil, nil, err
	}
	for name, surface := range surfaces {
		if pr.facts[name], err = factsOf(surface); err != nil {
			return nil, nil, err
		}
	}
	against := surfaces[pair.Against]
	for _, finding := range pair.Compare(surfaces[pair.Reference], against) {
		pr.findings[idOf(finding)] = true
	}
	side, schemas := indexOf(against), indexSchemas(against)
	additions := additionsOf(surfaces[pair.Reference], schemas)
	var attempts []*attempt
	for _, finding := range wanted {
		m := &attempt{finding: finding, additions: additions[additionKey(finding)], reason: "that side has no single schema to add it to"}
		if pr.findings[idOf(finding)] {
			m.propose(side, schemas)
			attempts = append(attempts, m)
		}
	}
	return pr, attempts, nil
}

// propose pairs off the proposals for each of the attempt's additions.
func (m *attempt) propose(side *imitate.Index, against schemaIndex) {
	for i, a := range m.additions {
		proposals, err := a.propose(side, against)
		if m.reason = ""; err != nil {
			m.proposals, m.reason = nil, err.Error()
			return
		}
		if i == 0 {
			m.proposals = make([]imitate.Proposal, len(proposals))
		}
		for j := range m.proposals {
			m.proposals[j] = append(m.proposals[j], proposals[min(j, len(proposals)-1)]...)
		}
	}
}

func (pr *prover) read(files *source.Set) (map[string]*extract.Surface, error) {
	surfaces := map[string]*extract.Surface{}
	for _, name := range append([]string{pr.Reference, pr.Against}, pr.Others...) {
		surface, err := pr.Read(files, name)
		if err != nil {
			return nil, err
		}
		surfaces[name] = surface
	}
	return surfaces, nil
}

func editsOf(attempts []*attempt) (edits []snippet.Edit) {
	for _, m := range attempts {
		edits = append(edits, m.proposals[0]...)
	}
	return edits
}

// prove returns the attempts whose first proposals are right, all together. An evaluation tries many at
// once. A failure is attributed to the attempt that it lies under; where it lies under none, the suspects are halved.
func (pr *prover) prove(attempts []*attempt) (proven []*attempt) {
	for batches := [][]*attempt{attempts}; len(batches) > 0; {
		batch := slices.DeleteFunc(slices.Clone(batches[0]), func(m *attempt) bool { return len(m.proposals) == 0 })
		if batches = batches[1:]; len(batch) == 0 {
			continue
		}
		failed, sideEffects := pr.try(slices.Concat(proven, batch))
		suspects := slices.DeleteFunc(slices.Clone(batch), func(m *attempt) bool { return sideEffects[m.finding.Tool] == "" })
		if len(suspects) == 0 && (len(sideEffects) > 0 || slices.ContainsFunc(proven, func(m *attempt) bool { return failed[m] != "" })) {
			suspects = batch
		}
		others := slices.DeleteFunc(slices.Clone(batch), func(m *attempt) bool { return slices.Contains(suspects, m) })
		switch {
		case len(suspects) > 1:
			batches = append(batches, others, suspects[:len(suspects)/2], suspects[len(suspects)/2:])
		case len(suspects) == 1:
			reasons := append(slices.Sorted(maps.Values(sideEffects)), "the edit would undo another")
			suspects[0].fail(reasons[0])
			batches = append(batches, batch)
		case len(failed) > 0:
			for m, reason := range failed {
				m.fail(reason)
			}
			batches = append(batches, batch)
		default:
			proven = append(proven, batch...)
		}
	}
	// Insertions at one place are made in the order of the reference.
	return slices.DeleteFunc(slices.Clone(attempts), func(m *attempt) bool { return len(m.proposals) == 0 })
}

// try evaluates the first proposals of some attempts. It returns why each of them fails, and for each tool what else goes wrong.
func (pr *prover) try(attempts []*attempt) (failed map[*attempt]string, sideEffects map[string]string) {
	failed, sideEffects = map[*attempt]string{}, map[string]string{}
	files, _, err := pr.patch.preview(editsOf(attempts))
	var surfaces map[string]*extract.Surface
	if err == nil {
		surfaces, err = pr.read(files)
	}
	if err != nil {
		return failed, map[string]string{"": fmt.Sprintf("the edited source cannot be read: %v", err)}
	}
	byTool := map[string][]*attempt{}
	for _, m := range attempts {
		byTool[m.finding.Tool] = append(byTool[m.finding.Tool], m)
	}
	attribute := func(tool, subject, reason string) {
		if i := slices.IndexFunc(byTool[tool], func(m *attempt) bool { return m.covers(subject) || m.finding.Subject == subject }); i >= 0 {
			failed[byTool[tool][i]] = reason
		} else if sideEffects[tool] == "" || reason < sideEffects[tool] {
			sideEffects[tool] = reason
		}
	}
	wanted := map[findingID]bool{}
	for _, m := range attempts {
		wanted[idOf(m.finding)] = true
	}
	for _, finding := range pr.Compare(surfaces[pr.Reference], surfaces[pr.Against]) {
		if wanted[idOf(finding)] {
			attribute(finding.Tool, finding.Subject, "no edit that was tried removes the finding")
		} else if !pr.findings[idOf(finding)] && (finding.Severity == rules.Error || finding.Rule == "extract/duplicate") {
			attribute(finding.Tool, finding.Subject, "after the edit, "+finding.Message)
		}
	}
	for name, surface := range surfaces {
		after, err := factsOf(surface)
		if err != nil {
			sideEffects[""] = err.Error()
		}
		for tool, subject := range changes(pr.facts[name], after, func(tool, subject string) bool {
			return name == pr.Against && slices.ContainsFunc(byTool[tool], func(m *attempt) bool { return m.covers(subject) })
		}) {
			if sideEffects[tool] == "" {
				sideEffects[tool] = fmt.Sprintf("the edit would also change %s in %s", subject, name)
			}
		}
	}
	return failed, sideEffects
}

// changes returns, for each tool that has lost a fact or gained one that is not meant, the first such subject.
func changes(before, after map[string]map[fact]bool, isMeant func(tool, subject string) bool) map[string]string {
	changed := map[string]string{}
	note := func(tool, subject string) {
		if changed[tool] == "" || subject < changed[tool] {
			changed[tool] = subject
		}
	}
	for tool, facts := range before {
		for f := range facts {
			if !after[tool][f] {
				note(tool, f.subject)
			}
		}
	}
	for tool, facts := range after {
		for f := range facts {
			if !before[tool][f] && !isMeant(tool, f.subject) {
				note(tool, f.subject)
			}
		}
	}
	return changed
}

func indexOf(surface *extract.Surface) *imitate.Index {
	var schemas []*jsontree.Node
	for _, tool := range surface.Tools {
		eachRoot(tool, func(root *jsontree.Node, _ string) { schemas = append(schemas, root) })
	}
	return imitate.NewIndex(schemas)
}

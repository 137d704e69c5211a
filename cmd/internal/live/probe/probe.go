// Package probe makes a server's configured read-only calls, and checks the shape of their answers.
package probe

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"audit/cmd/internal/atomicfile"
	"audit/cmd/internal/live"
	"audit/cmd/internal/live/outputschema"
	"audit/cmd/internal/report"
	"audit/extract"
	"audit/internal/config"
	"audit/internal/fault"
	"audit/internal/jsontree"
	"audit/internal/source"
	"audit/internal/spell"
	"audit/rules"
)

// A Prober probes one server.
type Prober struct {
	Client *live.Client
	Target *live.Target
	// Served is the server's own tool list, and Reference the one that it should have. Either may be nil.
	Served, Reference *extract.Surface
	// Files holds the shape files, and Root is where they lie on disk.
	Files *source.Set
	Root  string
	// Pin writes the shape files instead of reading them.
	Pin         bool
	IgnoreExtra bool
}

// Run makes each call once, in order. An error means that the probes could not be made.
func (p *Prober) Run(ctx context.Context, probes []config.Probe) ([]rules.Finding, error) {
	var findings []rules.Finding
	for _, probe := range probes {
		r := &run{Prober: p, Probe: probe}
		if err := r.do(ctx); err != nil {
			return nil, err
		}
		findings = append(findings, r.findings...)
	}
	return findings, nil
}

// A run is one probe, with what it has found.
type run struct {
	*Prober
	config.Probe
	findings []rules.Finding
}

func (r *run) add(rule, path, format string, args ...any) *rules.Finding {
	finding := rules.New(rule, r.Tool+path, r.At("tool"), fmt.Sprintf(format, args...))
	finding.Tool, finding.Key = r.Tool, r.Target.Name
	r.findings = append(r.findings, finding)
	return &r.findings[len(r.findings)-1]
}

func (r *run) do(ctx context.Context) error {
	pinned, err := r.pinnedShape()
	if err != nil {
		return err
	}
	if r.Served != nil && r.Served.Tool(r.Tool) == nil && r.Fails == "" {
		r.add("drift/probe-failed", "", "%s has no tool %q to probe; %s", r.Target.Name, r.Tool, spell.Hint(r.Tool, r.Served.Names()))
		return nil
	}
	response, err := r.Client.Call(ctx, r.Tool, r.Arguments, 0)
	switch {
	case errors.Is(err, live.ErrTimeout):
		r.add("drift/probe-failed", "", "%v; if it is only slow, raise `timeout`", err)
	case errors.Is(err, live.ErrUnusable):
		r.add("drift/probe-failed", "", "%v", err)
	case err != nil:
		return err
	case r.Fails == "" && response.Failed():
		r.add("drift/probe-failed", "", "the probe of %q failed: %s", r.Tool, r.Target.Secrets.Excerpt(response.Message()))
	case r.Fails != "" && !response.Failed():
		r.add("drift/probe-failed", "", "the probe of %q must fail with %q, but it succeeded", r.Tool, r.Fails)
	case r.Fails != "" && !response.Says(r.Fails):
		r.add("drift/probe-failed", "", "the probe of %q must fail with %q, but it says: %s", r.Tool, r.Fails, r.Target.Secrets.Excerpt(response.Message()))
	default:
		return r.checkAnswer(response, pinned)
	}
	return nil
}

func (r *run) pinnedShape() (*shape, error) {
	switch {
	case r.Shape != nil:
		return readShape(r.Shape)
	case r.Pin && slices.Contains(r.Files.Loaded(), source.Clean(r.ShapeFile)):
		return nil, fault.At(r.At("shape-file"), "%s is an input of this run, so it was not overwritten; give the shape a file of its own", r.ShapeFile)
	case r.ShapeFile == "" || r.Pin:
		return nil, nil
	}
	file, err := r.Files.Read(source.Clean(r.ShapeFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fault.At(r.At("shape-file"), "%s does not exist; write it with `audit drift --pin`", r.ShapeFile)
	}
	if err != nil {
		return nil, err
	}
	node, err := jsontree.Parse(file)
	if err != nil {
		return nil, err
	}
	return readShape(node)
}

func (r *run) checkAnswer(response *live.Response, pinned *shape) error {
	hasSchema := response.OwesOutput() && r.checkSchemas(response)
	switch {
	case pinned != nil:
		r.checkShape(response.Body(), pinned)
	case r.ShapeFile != "":
		var content bytes.Buffer
		if err := report.WriteJSON(&content, shapeOf(response.Body()).written()); err != nil {
			return err
		}
		path := filepath.Join(r.Root, filepath.FromSlash(source.Clean(r.ShapeFile)))
		return atomicfile.Write(path, []byte(r.Target.Secrets.Hide(content.String())), 0o666)
	case !hasSchema && r.Fails == "":
		r.add("drift/probe-unchecked", "", "%q answered, but has no output schema to check the answer by; give the probe a `shape-file`, or `shape: %s`",
			r.Tool, r.Target.Secrets.Excerpt(shapeOf(response.Body()).written().String()))
	}
	return nil
}

func (r *run) checkShape(body *jsontree.Node, pinned *shape) {
	seen := map[mismatch]bool{}
	pinned.compare(body, "", func(d mismatch) {
		if seen[d] || d.want == "" && r.IgnoreExtra {
			return
		}
		seen[d] = true
		rule, complaint := "drift/shape-mismatch", fmt.Sprintf("has %s, but its shape has %s", d.got, d.want)
		switch name := strings.TrimPrefix(d.path, "."); {
		case d.want == "":
			rule, complaint = "drift/shape-extra", fmt.Sprintf("has %q (%s), which its shape lacks", name, d.got)
		case d.got == "":
			complaint = fmt.Sprintf("lacks %q (%s)", name, d.want)
		case name != "":
			complaint = fmt.Sprintf("has %s at %q, but its shape has %s", d.got, name, d.want)
		}
		finding := r.add(rule, ":answer"+d.path, "the answer of %q %s", r.Tool, complaint)
		finding.Position, finding.Key = d.at.Position(), r.Target.Name+" "+d.want+" / "+d.got
	})
}

// checkSchemas checks an answer against each distinct output schema, and reports whether there is one.
func (r *run) checkSchemas(response *live.Response) bool {
	var seen []string
	for _, surface := range []*extract.Surface{r.Served, r.Reference} {
		if surface == nil || surface.Tool(r.Tool) == nil {
			continue
		}
		// A schema with unknown parts has its own finding.
		declared := surface.Tool(r.Tool).Definition.Get("outputSchema")
		if !declared.Is(jsontree.Object) || declared.FirstUnknown() != nil || slices.Contains(seen, declared.String()) {
			continue
		}
		seen = append(seen, declared.String())
		if !r.checkSchema(response, declared, surface) {
			break
		}
	}
	return len(seen) > 0
}

// checkSchema reports whether it found no error.
func (r *run) checkSchema(response *live.Response, declared *jsontree.Node, owner *extract.Surface) bool {
	if !response.Structured {
		r.add("drift/output-mismatch", ":answer", "%q has an output schema in %s, but its answer has no structured content", r.Tool, owner.Name)
		return false
	}
	output, err := outputschema.New(declared, r.IgnoreExtra && owner == r.Reference)
	if err != nil {
		r.add("drift/probe-unchecked", "", "cannot apply the output schema of %q in %s: %v", r.Tool, owner.Name, err).Severity = rules.Error
		return false
	}
	if path, how := output.Violation(response.Body()); how != "" {
		r.add("drift/output-mismatch", ":answer"+path, "the answer of %q breaks its output schema in %s%s: %s",
			r.Tool, owner.Name, outputschema.Place(path), r.Target.Secrets.Excerpt(how))
		return false
	}
	if len(output.Skipped) > 0 {
		r.add("drift/probe-unchecked", "", "the answer of %q was not checked against the pattern %q in %s, which Go cannot run",
			r.Tool, output.Skipped[0], owner.Name)
	}
	return true
}

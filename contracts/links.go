package contracts

import (
	"io/fs"
	"net/url"
	"path"
	"slices"
	"strings"

	"audit/contracts/internal/markdown"
	"audit/internal/source"
	"audit/internal/spell"
)

func (v *visit) checkLinks(doc *document, scopes []scope) error {
	if v.Links == nil {
		return nil
	}
	if v.Links.Markdown {
		within := areaOf(scopes)
		for _, at := range markdown.Links(doc.File) {
			if within.holds(at) {
				v.hasLinks = true
				v.checkLink(at)
			}
		}
	}
	if v.Links.Regex == "" && v.Links.JSON == "" {
		return nil
	}
	values, err := v.capture(doc, &v.Links.Capture, scopes)
	for _, named := range values {
		v.hasLinks = true
		if !isURL(named.text) {
			v.findPath(named.at, named.text, slices.Concat([]string{path.Dir(v.path), "."}, v.linkRoots))
		}
	}
	return err
}

func isURL(target string) bool {
	scheme, _, found := strings.Cut(target, ":")
	return strings.HasPrefix(target, "//") || found && !strings.ContainsAny(scheme, "/#.")
}

// checkLink reads a link as a browser does: from the file's folder, or with a slash from the root.
func (v *visit) checkLink(at source.Span) {
	if isURL(at.Text()) {
		return
	}
	written, fragment, _ := strings.Cut(at.Text(), "#")
	written, _, _ = strings.Cut(written, "?")
	target, base := v.path, path.Dir(v.path)
	if strings.HasPrefix(written, "/") {
		base = "."
	}
	if written != "" {
		target = v.findPath(at, unescape(written), []string{base})
	}
	if fragment == "" || !strings.EqualFold(path.Ext(target), ".md") {
		return
	}
	file, err := v.run.files.Read(target)
	if err != nil {
		v.report(v.unresolved(at.Position(), err.Error()))
		return
	}
	isLine := strings.Trim(fragment, "L0123456789-C") == ""
	// Site generators differ in the hyphens that they make of punctuation.
	isMeant := func(anchor string) bool { return spell.Fold(anchor) == spell.Fold(unescape(fragment)) }
	if anchors := markdown.Anchors(file); !isLine && !slices.ContainsFunc(anchors, isMeant) {
		v.report(v.finding(at.Position(), at.Text(), "", "%s has no heading for #%s%s", target, fragment, spell.DidYouMean(fragment, anchors)))
	}
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// findPath returns the file that a path names from one of some folders. It reports one that names no file, folder or match of a glob.
func (v *visit) findPath(at source.Span, written string, bases []string) (file string) {
	for _, base := range bases {
		name := path.Join(base, source.Clean(written))
		switch {
		case v.run.files.Has(name):
			return name
		case coversAny(v.Links.Except, name), coversAny(v.Links.Except, path.Clean(written)):
			return ""
		case name == ".." || strings.HasPrefix(name, "../"):
			if len(bases) == 1 {
				v.report(v.unresolved(at.Position(), "the path leaves the root; list it under `except`"))
				return ""
			}
		default:
			if matches, _ := v.run.files.Glob(name, nil); len(matches) > 0 {
				return ""
			}
			if hidden := v.run.files.Unlisted(name, nil, nil); len(hidden) > 0 {
				if _, err := fs.Stat(v.run.files.FS, name); err != nil {
					v.report(v.unresolved(at.Position(), "the path leads into "+hidden[0].String()))
				}
				return ""
			}
		}
	}
	paths, _ := v.run.files.Paths()
	hint := "; correct it, or list it under `except`"
	if near := spell.DidYouMean(path.Join(bases[0], written), paths); near != "" {
		hint = near
	}
	v.report(v.finding(at.Position(), written, "", "%q does not exist%s", written, hint))
	return ""
}

// Package walk follows a call through handlers in C++ or C#.
//
// A full evaluator is too slow to run once per action, so this one slices. It
// parses the tokens of a function only when a call reaches it, enters a callee
// only if that is given the payload or the name, and knows few kinds of value.
// Both sides of an unknown condition are walked, and their effects are joined.
// A language brings its declarations, as tokens.
package walk

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"audit/internal/dispatch"
	"audit/internal/lang/cppsource"
	"audit/internal/source"
)

// A Token is a piece of code after preprocessing. Punctuation is split as cppsource.Lexer does it.
type Token struct {
	Kind cppsource.Kind
	// Text spells a string as C does.
	Text string
	At   source.Span
	// Branch is the arm of an undecided #if that the token lies in.
	Branch *cppsource.Branch
}

// A DeclKind says what a declaration declares.
type DeclKind uint8

// The kinds of declaration. A Property is a function that is called by naming it.
const (
	Function DeclKind = iota
	Property
	Variable
	Class
	Enumerator
)

// A Decl is a declaration outside any function. Only defined functions count.
type Decl struct {
	Kind DeclKind
	Name string
	At   source.Span // of the name
	// Scope is the innermost class, enum or namespace around it.
	Scope string
	// Private says that other files cannot name it.
	Private bool
	// Bases are those of a class.
	Bases []string
	// Attributes holds each attribute by its name. The value is a constant for the name that it gives, or nil.
	Attributes map[string]*Decl
	// Tokens appends the code of a function or variable, from its type on.
	Tokens func([]Token) ([]Token, error)

	// field is a variable's index among those of its class.
	field int
	once  sync.Once
	code  *function
	err   error
	// result is the value of a variable, or of a function without parameters.
	result atomic.Pointer[value]
}

// A Source is what a language tells about its files.
type Source struct {
	Decls []*Decl
	// Mentioning returns the functions and variables whose code may have a word.
	Mentioning func(word string) []*Decl
	// IsLogging reports whether a function or macro only logs or asserts.
	IsLogging func(name string) bool
	IsCSharp  bool
	// IsUnreal says that keys, == and most searches ignore case.
	IsUnreal bool
}

// A program is a Source, indexed.
type program struct {
	Source
	anyCase []string
	done    <-chan struct{}
	// fieldsOf holds the variables of each class.
	fieldsOf map[string][]*Decl

	mu        sync.RWMutex
	names     map[string]*name
	scratches chan scratch
	// searching guards Mentioning.
	searching sync.Mutex
	// loopSlots holds the outerSlots of each loop, and loopOutcomes the *loopOutcome of a loopState.
	loopSlots, loopOutcomes sync.Map
}

// A name is an identifier, with all that it may stand for.
type name struct {
	text  string
	role  role
	decls []*Decl
	class *Decl
	// table is the content of a member or global that other functions fill.
	table atomic.Pointer[value]
}

func newProgram(from Source, farEnd dispatch.FarEnd) *program {
	p := &program{Source: from, anyCase: farEnd.AnyCase, done: farEnd.Files.Done, names: map[string]*name{}, fieldsOf: map[string][]*Decl{}}
	p.scratches = make(chan scratch, runtime.GOMAXPROCS(0))
	for _, d := range from.Decls {
		n := p.name(d.Name)
		switch d.Kind {
		case Class:
			if n.class == nil || len(d.Bases) > 0 {
				n.class = d
			}
			continue
		case Variable:
			d.field, p.fieldsOf[d.Scope] = len(p.fieldsOf[d.Scope]), append(p.fieldsOf[d.Scope], d)
		}
		n.decls = append(n.decls, d)
	}
	return p
}

func (p *program) isCancelled() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

func (p *program) name(text string) *name {
	p.mu.RLock()
	n := p.names[text]
	p.mu.RUnlock()
	if n != nil {
		return n
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if n = p.names[text]; n == nil {
		n = &name{text: text, role: roleOf(text)}
		if p.IsLogging(text) {
			n.role = logs
		}
		p.names[text] = n
	}
	return n
}

func (p *program) mentioning(word string) []*Decl {
	p.searching.Lock()
	defer p.searching.Unlock()
	return p.Mentioning(word)
}

// A scratch is the memory that parsing needs and that one declaration passes on to the next.
type scratch struct {
	tokens, marked []Token
	partner        []int32
	// nodes is the rest of the block that nodes are taken from.
	nodes []node
	// names holds those of the program that were met with this scratch, and needs no lock.
	names map[string]*name
}

// code parses a function, or a variable as a function that returns its initial value.
func (p *program) code(d *Decl) (*function, error) {
	d.once.Do(func() {
		var s scratch
		select {
		case s = <-p.scratches:
		default:
			s.names = map[string]*name{}
		}
		if s.tokens, d.err = d.Tokens(s.tokens[:0]); d.err == nil {
			d.code = parse(p, d, &s)
		}
		select {
		case p.scratches <- s:
		default:
		}
	})
	return d.code, d.err
}

// inheritance returns how many steps lead from a class up to another, or -1.
func (p *program) inheritance(class, base string) int {
	const maxBases = 16
	for steps, level := 0, []string{class}; len(level) > 0 && steps < maxBases; steps++ {
		if slices.Contains(level, base) {
			return steps
		}
		var next []string
		for _, text := range level {
			if d := p.name(text).class; d != nil {
				next = append(next, d.Bases...)
			}
		}
		level = next
	}
	return -1
}

// members returns the declarations of a name in a class, or else in its nearest base that has any.
func (p *program) members(n *name, class string) []*Decl {
	var found []*Decl
	nearest := -1
	for _, d := range n.decls {
		switch steps := p.inheritance(class, d.Scope); {
		case steps < 0 || d.Scope == "":
		case steps == nearest:
			found = append(found, d)
		case nearest < 0 || steps < nearest:
			found, nearest = []*Decl{d}, steps
		}
	}
	return found
}

// visible returns what a name means in some code: a member, else the nearest of the others.
func (p *program) visible(n, scope *name, from *Decl) []*Decl {
	if len(n.decls) == 0 {
		return nil
	}
	var found []*Decl
	if scope != nil {
		found = p.members(n, scope.text)
		// Another scope may be an alias of a namespace, or a class of the engine.
		if len(found) == 0 && !p.IsCSharp && scope.class == nil && scope.role != libraryScope {
			found = slices.DeleteFunc(slices.Clone(n.decls), p.isMember)
		}
	} else if found = p.members(n, from.Scope); len(found) == 0 {
		// In C#, the members of an outer class and of `using static` are in scope too.
		found = slices.DeleteFunc(slices.Clone(n.decls), func(d *Decl) bool {
			return p.isMember(d) && (!p.IsCSharp || d.At.File != from.At.File && d.Kind != Function)
		})
	}
	if near := slices.DeleteFunc(slices.Clone(found), func(d *Decl) bool { return d.At.File != from.At.File }); len(near) > 0 &&
		(near[0].Private || !p.isMember(near[0]) || scope == nil && near[0].Scope != from.Scope) {
		return near
	}
	return slices.DeleteFunc(found, func(d *Decl) bool { return d.Private && d.At.File != from.At.File })
}

func (p *program) isMember(d *Decl) bool { return d.Scope != "" && p.name(d.Scope).class != nil }

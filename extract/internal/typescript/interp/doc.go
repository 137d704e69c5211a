// Package interp is a partial evaluator for TypeScript and JavaScript. It knows
// the language; all libraries, the standard one included, are models built on
// the API below.
//
// # Registering a package
//
// A [Package] gives the value of an import, by the package's name. The table is
// made anew for each [Machine] (see packages.go in the parent folder), so a
// model keeps its state in closures. [Import] tells the subpath and the importing file.
//
//	func Packages() map[string]interp.Package {
//		return map[string]interp.Package{"shout": func(m *interp.Machine, from interp.Import) value.Value {
//			return interp.NewNamespace("shout", interp.Members{
//				"loud": interp.Pure(func(c *interp.Call) value.Value {
//					return c.String(strings.ToUpper(c.Text(0)))
//				}),
//			})
//		}}
//	}
//
// # Native values
//
// [Func] and [Pure] make functions, and [Namespace] is a value with members that
// may also be called or constructed. Any other pointer type that implements
// value.Value is a native value too. It gains behaviour from [Getter], [Setter],
// [Callable], [Constructor], [Iterable] and [Enumerable], a JSON form from
// value.Exporter, and mutable content from value.Holder. State that changes must
// live on the heap (a cell, array or object), or it will not follow branches.
//
// # Working with values
//
// [Call.Object] and [Call.Array] make fresh values, as do the methods of
// [Machine.Heap]. [Machine.Get], [Machine.Set], [Machine.Entries] and
// [Machine.Items] read and write values of any kind, and [Machine.Call] calls
// back a closure. [Machine.Copy] takes a deep copy.
//
// Any value may be a *value.Unknown or a *value.Choice, and any item or entry may
// be conditional. [Machine.Each] runs an operation once per option of a choice,
// and [Machine.When] runs one on a condition. What a model does not know must
// give an unknown, never a guess: see [Call.Unknownf].
//
// No Value is ever nil. After a throw the machine ignores calls and writes until
// the path is taken up again, so a model need not check for one.
package interp

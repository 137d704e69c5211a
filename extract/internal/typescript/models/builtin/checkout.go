package builtin

import (
	"strings"

	"audit/extract/internal/eval/value"
	"audit/internal/jsontree"
	"audit/internal/source"
)

// CheckoutName stands for the path of the project's root, so that results do not depend on the checkout.
// It is one word, which a change of case or of separators leaves whole.
const CheckoutName = "projectcheckout"

var upperCheckoutName = strings.ToUpper(CheckoutName)

const dependsOnCheckout = "it depends on the folder that the project is checked out in"

// PathPart returns a part that was cut from a path. The name of the root is unknown.
func PathPart(text string, at source.Span) value.Value {
	if text == CheckoutName {
		return value.Unknownf(at, dependsOnCheckout)
	}
	return value.String{Text: text, At: at}
}

// MarkCheckout makes unknown each text and key in a tree that was made from the path of the root.
func MarkCheckout(node *jsontree.Node) {
	if node.Is(jsontree.String) && namesCheckout(node.Text) {
		node.Kind, node.Text, node.Unknown = jsontree.UnknownKind, "", &jsontree.Unknown{At: node.At, Reason: dependsOnCheckout}
	}
	for _, item := range node.Elements() {
		MarkCheckout(item)
	}
	for _, member := range node.Fields() {
		if MarkCheckout(member.Value); namesCheckout(member.Key) {
			node.Unknown = &jsontree.Unknown{At: member.At, Reason: dependsOnCheckout}
		}
	}
}

func namesCheckout(text string) bool {
	return len(text) >= len(CheckoutName) && (strings.Contains(text, CheckoutName[1:]) || strings.Contains(text, upperCheckoutName))
}

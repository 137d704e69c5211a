package spell

// Brief shortens a value for a message.
func Brief(text string) string {
	const maxLength = 80
	if runes := []rune(text); len(runes) > maxLength {
		return string(runes[:maxLength]) + "..."
	}
	return text
}

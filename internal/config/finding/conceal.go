package finding

import (
	"regexp"
	"strings"
)

const hidden = "[hidden]"

// secretWord matches a word that is long enough to be hidden without garbling the rest of a message.
var secretWord = regexp.MustCompile(`[\w+/=-]{8,}`)

// Conceal redacts what a program's message quotes from secret files: a file's whole content, or any long word in it.
func Conceal(message string, files map[string][]byte) string {
	for _, file := range files {
		content := strings.TrimSpace(string(file))
		if len(content) > 3 {
			message = strings.ReplaceAll(message, content, hidden)
		}
		for _, word := range secretWord.FindAllString(content, -1) {
			message = strings.ReplaceAll(message, word, hidden)
		}

		// Clip may have left only the beginning of a word.
		message = secretWord.ReplaceAllStringFunc(message, func(word string) string {
			if strings.Contains(content, word) {
				return hidden
			}
			return word
		})
	}
	return message
}

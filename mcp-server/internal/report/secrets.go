package report

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// credentialShapes are formats that their issuers made recognisable on purpose.
var credentialShapes = regexp.MustCompile(strings.Join([]string{
	`\b(?:AKIA|ASIA)[0-9A-Z]{16}\b`,                                               // AWS
	`\b(?:gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,})`,                         // GitHub
	`\bglpat-[\w-]{20,}`,                                                          // GitLab
	`\bxox[abeprs]-[A-Za-z0-9-]{10,}`,                                             // Slack
	`\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`,                                      // Stripe
	`\bsk-(?:(?:ant|proj|svcacct)-[\w-]{20,}|[A-Za-z0-9]{32,})`,                   // Anthropic, OpenAI
	`\bAIza[\w-]{35}`,                                                             // Google
	`\b(?:npm|hf)_[A-Za-z0-9]{30,}`,                                               // npm, Hugging Face
	`\beyJ[\w-]{8,}\.eyJ[\w-]{8,}(?:\.[\w-]*)?`,                                   // JSON Web Token
	`-----BEGIN [A-Z ]*PRIVATE KEY-----(?:(?:\\[nr]|\s)+[A-Za-z0-9+/=]{4,}\b=*)*`, // PEM
}, "|"))

var (
	// carriedCredential is one that is known by what stands before it.
	carriedCredential = regexp.MustCompile(`(\b[a-z][a-z0-9+]*://[^\s:/@"]*:)([^\s/@"]+)(@)|(\bBearer )([\w.~+/-]{20,}=*)()`)
	// namedString is a name, then perhaps a type, a pointer or a wrapper such as Some, and then a string.
	namedString = regexp.MustCompile(`(\w+)((?:["']\]?)?(?:(?:: [^="'\n]{1,80}?)? = |: )(?:0x[0-9a-f]+ (?:-> )?|\w+\()*)` +
		`(?:len (\d+)\+? )?b?("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')(…?)`)
	// label finds each name before a string, as "Locals: password = " has the shape of a name and a type.
	label     = regexp.MustCompile(`(\w+)["'\]]*(?:: | = )`)
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	// secretName leaves out a bare key or token, which a map and a lexer have, and names such as password_file.
	secretName = regexp.MustCompile(`(?:^|_)(?:pass(?:word|wd|phrase)|secret|credentials?|(?:api|access|private|secret|signing)_?key|` +
		`(?:auth|access|refresh|bearer|api|oauth)_?token)(?:_(?:str|string|value|text|buf|buffer))?\d*_?$`)
)

func namesASecret(text string) bool {
	return slices.ContainsFunc(label.FindAllStringSubmatch(text, -1), func(match []string) bool {
		return secretName.MatchString(strings.ToLower(wordStart.ReplaceAllString(match[1], "${1}_$2")))
	})
}

func masked(length int) string { return fmt.Sprintf("<masked, length %d>", length) }

// Masked hides the credentials in a reply, unless they are to be shown.
func (w Writer) Masked(text string) string {
	if w.ShowSecrets {
		return text
	}
	text = namedString.ReplaceAllStringFunc(text, func(whole string) string {
		part := namedString.FindStringSubmatch(whole)
		name, between, fullLength, literal := part[1], part[2], part[3], part[4]
		if len(literal) == len(`""`) || !namesASecret(name+between) {
			return whole
		}
		length, err := strconv.Atoi(fullLength)
		if err != nil {
			length = lengthOf(literal)
		}
		return name + between + masked(length)
	})
	text = carriedCredential.ReplaceAllStringFunc(text, func(whole string) string {
		part := carriedCredential.FindStringSubmatch(whole)
		return part[1] + part[4] + masked(len(part[2]+part[5])) + part[3]
	})
	return credentialShapes.ReplaceAllStringFunc(text, func(credential string) string { return masked(len(credential)) })
}

func lengthOf(literal string) int {
	if text, err := strconv.Unquote(literal); err == nil {
		return utf8.RuneCountInString(text)
	}
	return utf8.RuneCountInString(literal) - len(`""`)
}

// maskedAs is Masked for a value that a reply shows apart from its expression, as in a table.
func (w Writer) maskedAs(expression, value string) string {
	if !strings.ContainsAny(value, `"'`) {
		return value
	}
	named := expression + " = "
	if text, found := strings.CutPrefix(w.Masked(named+value), named); found {
		return text
	}
	return value
}

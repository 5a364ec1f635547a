package setup

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/skills"
)

const stampStart = "\n<!-- Installed by debugger-mcp setup, which leaves an edited copy alone. "

// stamped adds a checksum, by which a later version tells an old copy from an edited one.
func stamped(skill string) string {
	sum := sha256.Sum256([]byte(skill))
	return fmt.Sprintf("%s%s%x -->\n", skill, stampStart, sum[:6])
}

func (p *Plan) addSkill(c client, request Request) error {
	folder := c.place(request).skills
	if folder == "" {
		if !request.Remove {
			p.Notes = append(p.Notes, "No skill folder is known for "+c.name+". The server offers the same text as its prompt debug-live.")
		}
		return nil
	}
	f, err := readFile(filepath.Join(folder, "debug-live", "SKILL.md"))
	if err != nil {
		return err
	}
	current := stamped(unixLines(skills.DebugLive))
	text := unixLines(f.text) // Git may have changed the line ends
	body, _, _ := strings.Cut(text, stampStart)
	switch {
	case f.exists && (f.isLink() || text != stamped(body)):
		p.Notes = append(p.Notes, f.path+" is your own version, and stays. Delete it if you do not want it.")
	case request.Remove && f.exists:
		if other := c.sharesSkillWith(request); other != "" {
			p.Notes = append(p.Notes, f.path+" stays, because "+other+" uses it too.")
		} else {
			p.change(f, "", request)
		}
	case !request.Remove && text != current:
		p.change(f, current, request)
	}
	return nil
}

func unixLines(text string) string { return strings.ReplaceAll(text, "\r\n", "\n") }

// sharesSkillWith names another client that is set up and reads the same skill folder.
func (c client) sharesSkillWith(request Request) string {
	for _, other := range clients(request.Folders) {
		if other.name == c.name || other.place(request).skills != c.place(request).skills {
			continue
		}
		config, _ := other.readConfig(request) // a file that cannot be read sets nothing up
		if argv, _, _ := other.format.command(config.text); startsUs(argv, request.Executable) {
			return other.name
		}
	}
	return ""
}

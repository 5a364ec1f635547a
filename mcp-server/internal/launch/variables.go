package launch

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/home"
)

// variables gives values to VS Code's ${variables}, as far as that needs no editor.
type variables struct {
	folder string
	// file stands for the editor's open file, if the request named one.
	file string
}

// needsEditor is the error for what only VS Code can resolve or run.
type needsEditor string

func (what needsEditor) Error() string {
	return string(what) + ", which only VS Code can resolve; open the folder there, or give the executable in fileFullPath in place of configurationName"
}

var variable = regexp.MustCompile(`\$\{([^{}]+)\}`)

// editorOnly matches the rest of VS Code's variables. It leaves any other name as it is, such as a shell's ${files} or ${x:1}.
var editorOnly = regexp.MustCompile(`^(\w+:[^-=+?$\d ]|file(Basename|Dirname|Extname|WorkspaceFolder)|(file|relativeFile|relativeFileDirname|lineNumber|columnNumber|selectedText|execPath)$)`)

func (v variables) lookUp(name string) (value string, known bool) {
	if name, isEnv := strings.CutPrefix(name, "env:"); isEnv {
		return os.Getenv(name), true
	}
	homeDir, _ := home.Dir()
	values := map[string]string{
		"workspaceFolder": v.folder, "workspaceRoot": v.folder, "cwd": v.folder, "workspaceFolder:" + filepath.Base(v.folder): v.folder,
		"workspaceFolderBasename": filepath.Base(v.folder), "userHome": homeDir, "pathSeparator": string(filepath.Separator), "/": string(filepath.Separator),
	}
	if v.file != "" {
		relative, _ := filepath.Rel(v.folder, v.file)
		base := filepath.Base(v.file)
		values["file"], values["fileDirname"], values["fileBasename"] = v.file, filepath.Dir(v.file), base
		values["fileExtname"], values["fileBasenameNoExtension"] = filepath.Ext(base), strings.TrimSuffix(base, filepath.Ext(base))
		values["relativeFile"], values["relativeFileDirname"] = relative, filepath.Dir(relative)
		values["fileWorkspaceFolder"], values["fileDirnameBasename"] = v.folder, filepath.Base(filepath.Dir(v.file))
	}
	value, known = values[name]
	return value, known
}

// expandWith replaces the variables in text. spell gets the text so far, and writes each value.
func (v variables) expandWith(text string, spell func(before, name, value string) string) (string, error) {
	var result strings.Builder
	end := 0
	for _, at := range variable.FindAllStringSubmatchIndex(text, -1) {
		name := text[at[2]:at[3]]
		value, known := v.lookUp(name)
		if !known && editorOnly.MatchString(name) {
			return "", needsEditor(fmt.Sprintf("it uses ${%s}", name))
		}
		if known {
			result.WriteString(text[end:at[0]])
			result.WriteString(spell(result.String(), name, value))
			end = at[1]
		}
	}
	return result.String() + text[end:], nil
}

// expand replaces the variables in every string of a JSON value, keys included.
func (v variables) expand(value any) (expanded any, err error) {
	switch value := value.(type) {
	case string:
		return v.expandWith(value, func(_, _, text string) string { return text })
	case []any:
		items := make([]any, len(value))
		for i := 0; i < len(value) && err == nil; i++ {
			items[i], err = v.expand(value[i])
		}
		return items, err
	case object:
		fields := object{}
		for key, field := range value {
			pair, err := v.expand([]any{key, field})
			if err != nil {
				return nil, err
			}
			fields[pair.([]any)[0].(string)] = pair.([]any)[1]
		}
		return fields, nil
	}
	return value, nil
}

package harness

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// duktapeFolder is where Debian's package puts the source. need_real_programs in scripts/lib/tools.sh installs it.
const duktapeFolder = "/usr/share/duktape"

// DuktapeSource is Duktape as one file, without the directives that give its lines the names of files which are not there.
func DuktapeSource() (string, error) {
	text, err := os.ReadFile(filepath.Join(duktapeFolder, "duktape.c"))
	if err != nil {
		return "", fmt.Errorf("%w: %s", err, runSetUp)
	}
	return regexp.MustCompile(`(?m)^#line .*$`).ReplaceAllString(string(text), ""), nil
}

// BuildDuktape compiles a source with our driver, in a folder, to dir/duk.
func BuildDuktape(dir, source string, flags ...string) (string, error) {
	driver, err := os.ReadFile(RepoPath("e2e", "realprograms", "testdata", "duktape_driver.c"))
	if err != nil {
		return "", err
	}
	gcc, err := GCC.Path()
	for name, text := range map[string][]byte{"duktape.c": []byte(source), "driver.c": driver} {
		if err == nil {
			err = writeFile(filepath.Join(dir, name), text, 0o600)
		}
	}
	if err == nil {
		_, err = run(dir, nil, gcc, append(flags, "-g", "-O0", "-I"+duktapeFolder, "driver.c", "duktape.c", "-lm", "-o", "duk")...)
	}
	return filepath.Join(dir, "duk"), err
}

// CachedDuktape returns a build, in a folder of that name, that has each old text, which must be there once, replaced by the next.
func CachedDuktape(name string, oldAndNew ...string) (string, error) {
	source, err := DuktapeSource()
	if err != nil {
		return "", err
	}
	for i := 0; i < len(oldAndNew); i += 2 {
		if strings.Count(source, oldAndNew[i]) != 1 {
			return "", fmt.Errorf("this version of Duktape does not have %q once", oldAndNew[i])
		}
		source = strings.Replace(source, oldAndNew[i], oldAndNew[i+1], 1)
	}
	driver, _ := os.ReadFile(RepoPath("e2e", "realprograms", "testdata", "duktape_driver.c")) // the build reports it
	dir, sum := CachePath("duktape", name), sha256.Sum256(append(driver, source...))
	if built, _ := os.ReadFile(filepath.Join(dir, "done")); bytes.Equal(built, sum[:]) {
		return filepath.Join(dir, "duk"), nil
	}
	program, err := BuildDuktape(dir, source)
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "done"), sum[:], 0o600)
	}
	return program, err
}

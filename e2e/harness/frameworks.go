package harness

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"sync"
)

// A Framework returns the flags that build a C++ fixture with a test framework, and that framework's main.
type Framework func() ([]string, error)

// Where Debian's package puts the sources. need_test_frameworks in scripts/lib/tools.sh installs them all.
const googleTest = "/usr/src/googletest/googletest"

// The frameworks. Each is compiled once, and kept in the tools folder.
var (
	GoogleTest Framework = sync.OnceValues(func() ([]string, error) {
		// With its own line numbers, as when a project builds it.
		object, err := compileFramework("#include <src/gtest-all.cc>\n#include <src/gtest_main.cc>\n", "-g1", "-I"+googleTest, "-I"+googleTest+"/include")
		return []string{"-I" + googleTest + "/include", object}, err
	})
	Catch2V2 Framework = sync.OnceValues(func() ([]string, error) {
		object, err := compileFramework("#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
		return []string{"-DCATCH2=2", object}, err
	})
	Catch2V3 Framework = func() ([]string, error) {
		found, _ := filepath.Glob(toolsPath("catch2-*"))
		if len(found) == 0 {
			return nil, fmt.Errorf("version 3 of Catch2 is not in the tools folder: %s", runSetUp)
		}
		prefix, err := filepath.Abs(found[len(found)-1])
		return []string{"-DCATCH2=3", "-I" + prefix + "/include", prefix + "/lib/libCatch2Main.a", prefix + "/lib/libCatch2.a"}, err
	}
	Doctest Framework = sync.OnceValues(func() ([]string, error) {
		object, err := compileFramework("#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n")
		return []string{object}, err
	})
)

func compileFramework(text string, flags ...string) (object string, err error) {
	compiler, err := GXX.Path()
	if err != nil {
		return "", err
	}
	scratch, err := os.MkdirTemp("", "framework")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	if err := writeFile(filepath.Join(scratch, "main.cpp"), []byte(text), 0o600); err != nil {
		return "", err
	}
	// The preprocessed text changes with the framework's version, and the library's.
	whole, err := run(scratch, nil, compiler, append(flags, "-E", "-P", "main.cpp")...)
	if err != nil {
		return "", fmt.Errorf("%w; %s", err, runSetUp)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", compiler, flags, whole))
	if object, err = filepath.Abs(CachePath("frameworks", fmt.Sprintf("%x.o", key[:8]))); err != nil {
		return "", err
	}
	if _, err := os.Stat(object); err == nil {
		return object, nil
	}
	if _, err := run(scratch, nil, compiler, append(flags, "-c", "main.cpp")...); err != nil {
		return "", err
	}
	built, err := os.ReadFile(filepath.Join(scratch, "main.o"))
	if err != nil {
		return "", err
	}
	return object, writeFile(object, built, 0o600)
}

package launch

import (
	"regexp"
	"slices"
	"strings"
)

// A framework is a C++ test framework, as its executables' command line shows it.
type framework struct {
	name string
	// Its executables hold one of markers, even when they are stripped or link it dynamically.
	markers []string
	// list returns the arguments that print the tests, given the user's own. names reads what they printed.
	list  func(own []string) []string
	names func(listing string) []string
	// exitsWithCount is set if a listing's exit code says nothing of its success.
	exitsWithCount bool
	// isInstance reports whether a test is made from the parameterised or typed one that the source calls name.
	isInstance func(test, name string) bool
	// selects reports whether the filter for one test lets another through. No framework can quote its wildcards.
	selects func(test, other string) bool
	filter  func(tests, excluded []string) []string
	// stopping holds the arguments that make a failed assertion stop in a debugger.
	stopping []string
	// body returns a POSIX pattern for the function that holds a test's statements. It may fit other tests' too.
	body func(test string) string
}

// frameworks is in order of precedence: version 2 of Catch2 holds the markers of version 3, and any may use GoogleTest's mocks.
var frameworks = []framework{
	catch2([]string{"--list-test-names-only"}, "--list-test-names-only", "*"),
	catch2([]string{"N5Catch12ITestInvoker", "N5Catch7AutoReg"}, "--list-tests", "--verbosity", "quiet", "*"),
	{
		name: "doctest", markers: []string{"[doctest] ", "N7doctest6detail"},
		list:       func([]string) []string { return []string{"--dt-list-test-cases", "--dt-no-skip"} },
		names:      doctestNames,
		isInstance: func(test, name string) bool { return strings.HasPrefix(test, name+"<") },
		selects:    doctestSyntax.selects,
		filter: func(tests, excluded []string) []string {
			arguments := []string{"--dt-case-sensitive", "--dt-no-skip", "--dt-test-case=" + doctestSyntax.join(tests)}
			if len(excluded) > 0 {
				arguments = append(arguments, "--dt-test-case-exclude="+doctestSyntax.join(excluded))
			}
			return arguments
		},
		body: func(string) string { return `DOCTEST_ANON_(FUNC|TMP)_[0-9]+(<.*>)?\(\)$` },
	},
	{
		name: "GoogleTest", markers: []string{"N7testing4Test"},
		list: func(own []string) []string { // a main of the user's may need them
			own = slices.DeleteFunc(slices.Clone(own), func(argument string) bool { return strings.HasPrefix(argument, "--gtest_") })
			return append(own, "--gtest_list_tests", "--gtest_filter=*")
		},
		names:      googleTestNames,
		isInstance: isGoogleTestInstance,
		selects:    googleTestSyntax.selects,
		filter: func(tests, excluded []string) []string {
			return []string{"--gtest_filter=" + strings.TrimSuffix(googleTestSyntax.join(tests)+"-"+googleTestSyntax.join(excluded), "-")}
		},
		// An exception that the test lets out then stops where it is thrown.
		stopping: []string{gtestBreak, "--gtest_catch_exceptions=0", "--gtest_also_run_disabled_tests"},
		body: func(test string) string {
			_, name, _ := strings.Cut(test, ".")
			name, _, _ = strings.Cut(name, "/")
			return regexp.QuoteMeta(name) + `(_Test)?(<.*>)?::TestBody\(\)$`
		},
	},
}

const gtestBreak, catch2Break = "--gtest_break_on_failure", "--break"

// StopsAtFailures reports whether these arguments have GoogleTest or Catch2 itself stop at a failed assertion, or forbid that.
func StopsAtFailures(args []string) bool {
	return slices.ContainsFunc(args, func(argument string) bool {
		return strings.HasPrefix(argument, gtestBreak) || argument == catch2Break || argument == "-b"
	})
}

// A filterSyntax is that of a list of patterns, in which ? stands for any byte, and so for each special one.
type filterSyntax struct{ separator, special string }

var (
	googleTestSyntax = filterSyntax{":", "*?:-"}
	doctestSyntax    = filterSyntax{",", `*?,\`}
)

func (s filterSyntax) pattern(test string) string {
	pattern := []byte(test)
	for i, c := range pattern {
		if strings.IndexByte(s.special, c) >= 0 {
			pattern[i] = '?'
		}
	}
	return string(pattern)
}

func (s filterSyntax) join(tests []string) string {
	patterns := make([]string, len(tests))
	for i, test := range tests {
		patterns[i] = s.pattern(test)
	}
	return strings.Join(patterns, s.separator)
}

func (s filterSyntax) selects(test, other string) bool {
	return slices.EqualFunc([]byte(s.pattern(test)), []byte(other), func(a, b byte) bool { return a == '?' || a == b })
}

// googleTestNames reads each suite's line, and its tests' indented ones. A comment may follow either.
func googleTestNames(listing string) (names []string) {
	suite := ""
	for line := range strings.Lines(listing) {
		line, _, _ = strings.Cut(strings.TrimRight(line, "\r\n"), "  # ")
		if name, indented := strings.CutPrefix(line, "  "); indented && strings.HasSuffix(suite, ".") {
			names = append(names, suite+name)
		} else {
			suite = line
		}
	}
	return names
}

// isGoogleTestInstance knows Prefix/Suite.Case/0 and Prefix/Suite/0.Case.
func isGoogleTestInstance(test, name string) bool {
	suite, testCase, _ := strings.Cut(test, ".")
	wantedSuite, wantedCase, _ := strings.Cut(name, ".")
	return strings.Contains("/"+suite+"/", "/"+wantedSuite+"/") && strings.HasPrefix(testCase+"/", wantedCase+"/")
}

// doctestNames reads the lines between two rules.
func doctestNames(listing string) []string {
	parts := doctestRule.Split(listing, -1)
	if len(parts) < 3 {
		return nil
	}
	return lines(parts[len(parts)-2])
}

var doctestRule = regexp.MustCompile(`(?m)^={79}\r?$`)

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
}

func catch2(markers []string, list ...string) framework {
	return framework{
		name: "Catch2", markers: markers, exitsWithCount: true, // in version 2
		list: func([]string) []string { return list },
		names: func(listing string) []string {
			names := lines(listing)
			for i, name := range names {
				if strings.HasPrefix(name, `"#`) { // it quotes only these
					names[i] = strings.TrimSuffix(name[1:], `"`)
				}
			}
			return names
		},
		isInstance: func(test, name string) bool { return strings.HasPrefix(test, name+" - ") },
		selects:    catch2Selects,
		filter: func(tests, excluded []string) []string {
			var exclusions strings.Builder
			for _, test := range excluded {
				exclusions.WriteString("~" + catch2Quote(test))
			}
			filters := make([]string, len(tests))
			for i, test := range tests {
				filters[i] = catch2Quote(test) + exclusions.String()
			}
			return []string{strings.Join(filters, ",")}
		},
		stopping: []string{catch2Break},
		body: func(string) string {
			return `(CATCH2_INTERNAL_(TEMPLATE_)?TEST|C_A_T_C_H_+(T_E_M_P_L_A_T_E_+)?T_E_S_T(_+F_U_N_C)?)_+[0-9]+(<.*>)?(::test)?\(\)$`
		},
	}
}

var catch2Escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `,`, `\,`, `@`, `\@`)

func catch2Quote(test string) string {
	if strings.HasPrefix(test, "exclude:") {
		test = " " + test // it would be an operator, and a pattern's outer blanks do not count
	}
	return `"` + catch2Escapes.Replace(test) + `"`
}

// catch2Selects ignores case, and takes a star at either end for any text.
func catch2Selects(test, other string) bool {
	test, other = strings.ToLower(test), strings.ToLower(other)
	test, anyStart := strings.CutPrefix(test, "*")
	test, anyEnd := strings.CutSuffix(test, "*")
	switch {
	case anyStart && anyEnd:
		return strings.Contains(other, test)
	case anyStart:
		return strings.HasSuffix(other, test)
	case anyEnd:
		return strings.HasPrefix(other, test)
	}
	return test == other
}

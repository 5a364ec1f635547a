package adapter

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-dap"
)

// partsOf maps a register that identifies an architecture to the names that are
// only parts of its wider registers, or vectors that a stub lists among the general ones.
var partsOf = map[string]*regexp.Regexp{
	"rax": regexp.MustCompile(`^(e[a-z]{2}|[a-d][xhl]|[sd]il?|[sb]pl?|r\d+[dwlb]|st\d|[xy]?mm\d+h?)$`),
	"x0":  regexp.MustCompile(`^([wvzpsd]\d+|vg|ffr)$`),
}

var generalRegister = regexp.MustCompile(`^(r[a-d]x|r[sd]i|r[bsi]p|[rx]\d+|[re]flags|[cdefgs]s|[fg]s_base|e[a-d]x|e[sd]i|e[bsi]p|sp|pc|lr|cpsr)$`)

// generalRegisters picks them from one list of every kind, in which a value may be signed.
func generalRegisters(all []dap.Variable) (general []dap.Variable) {
	for _, v := range all {
		if v.Name = strings.ToLower(strings.TrimSpace(v.Name)); !generalRegister.MatchString(v.Name) {
			continue
		}
		if signed, err := strconv.ParseInt(v.Value, 10, 64); err == nil {
			v.Value = strconv.FormatUint(uint64(signed), 10) //nolint:gosec // the same bits
		}
		general = append(general, v)
	}
	return general
}

// WholeRegisters drops the registers that repeat part of another, such as eax.
func WholeRegisters(registers []dap.Variable) []dap.Variable {
	for _, register := range registers {
		if parts := partsOf[register.Name]; parts != nil {
			return slices.DeleteFunc(slices.Clone(registers), func(v dap.Variable) bool {
				return parts.MatchString(v.Name)
			})
		}
	}
	return registers
}

package adapter

import (
	"regexp"
	"slices"

	"github.com/google/go-dap"
)

// partsOf maps a register that identifies an architecture to the names that are
// only parts of its wider registers.
var partsOf = map[string]*regexp.Regexp{
	"rax": regexp.MustCompile(`^(e[a-z]{2}|[a-d][xhl]|[sd]il?|[sb]pl?|r\d+[dwlb])$`),
	"x0":  regexp.MustCompile(`^w\d+$`),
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

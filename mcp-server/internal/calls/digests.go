package calls

import (
	"bytes"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

// A digester sums up values, so that those of two runs are equal unless they differ in more than addresses.
type digester struct {
	*Program
	// functions has a number for each function's address, which is the same in both runs.
	functions map[uint64]uint64
	// path is the executable's. A text that is a part of it differs between builds for no fault of theirs.
	path []byte
	sum  uint64
}

var seed = maphash.MakeSeed()

// lowestAddress is above the small numbers that programs keep in pointers.
const lowestAddress = 1 << 16

func (d *digester) of(words []uint64, values []indebugger.RecordedValue) uint32 {
	d.sum = 0
	for i := range values {
		if data, form, isKnown := d.valueIn(words, &values[i]); isKnown {
			d.add(data, form)
		}
	}
	return uint32(d.sum >> 32)
}

func (d *digester) mix(number uint64) {
	d.sum = (d.sum>>29 ^ d.sum ^ number + 1) * 0x9e3779b97f4a7c15
}

// looksLikeAddress knows where Linux and macOS put a program, its heap, its libraries and its stacks.
func looksLikeAddress(number uint64) bool {
	return number>>40 == 0x55 || number>>40 == 0x56 || number>>40 == 0x7f || number>>44 == 6 || number>>40 == 0xaa || number>>40 == 0xff
}

func (d *digester) add(r recorded, form *indebugger.Form) {
	switch form.Kind {
	case indebugger.WordForm:
	case indebugger.PointerForm:
		d.addPointer(r.word(form.At))
	case indebugger.ReferenceForm:
		if !form.MayBeUnset && len(r.copied(form)) >= form.Size {
			d.add(r, &form.Parts[0])
		}
	case indebugger.CStringForm:
		d.mix(min(r.word(form.At), lowestAddress))
		if text, _ := r.cString(form); !form.MayBeUnset && isPrintable(text) { // what follows a text with no terminator may be anything
			d.addText(text)
		}
	case indebugger.TextForm, indebugger.SequenceForm:
		if items := r.items(form); form.Kind == indebugger.SequenceForm || !d.isOfPath(items) {
			d.mix(r.length(form))
			d.mix(maphash.Bytes(seed, items))
		}
	case indebugger.RecordForm:
		for i := range form.Parts {
			d.add(r, &form.Parts[i])
		}
	case indebugger.VariantForm:
		if active := r.variant(form); active != nil {
			if active.Tag != nil {
				d.mix(*active.Tag)
			}
			d.add(r, active)
		}
	default:
		number := r.number(form)
		if form.Kind == indebugger.IntegerForm && looksLikeAddress(number) {
			number = lowestAddress
		}
		d.mix(number)
	}
}

func (d *digester) addPointer(address uint64) {
	if address>>40 != 0x7f { // which spares most lookups
		if number, isFunction := d.functions[address]; isFunction {
			d.mix(number)
			return
		}
	}
	d.mix(min(address, lowestAddress))
}

func (d *digester) isOfPath(text []byte) bool {
	return len(text) > 1 && ((text[0] == '/' && bytes.HasPrefix(d.path, text)) ||
		(len(text) < len(d.path) && bytes.HasSuffix(d.path, text) && d.path[len(d.path)-len(text)-1] == '/'))
}

func (d *digester) addText(text []byte) {
	if !d.isOfPath(text) && !isSourcePath(text) {
		d.mix(maphash.Bytes(seed, text))
	}
}

// isSourcePath is for __FILE__, as each build may have its own folder.
func isSourcePath(text []byte) bool {
	if dot := bytes.LastIndexByte(text, '.'); dot > 0 {
		switch string(text[dot+1:]) {
		case "c", "cc", "cpp", "cxx", "h", "hpp":
			return true
		}
	}
	return false
}

// hasUnread reports whether a digest misses some of a function's values.
func (p *Program) hasUnread(index int) bool {
	function, traits := p.Function(index), p.Traits[index]
	isUnread := func(value indebugger.RecordedValue) bool {
		return p.IsUnknown(&value) || isElided(p.Layouts[value.Layout].Form)
	}
	return !function.IsDescribed || (traits.LacksArguments && len(function.Arguments) > 0) || slices.ContainsFunc(function.Arguments, isUnread) ||
		(function.Result != nil && (isUnread(*function.Result) || traits.MayLeaveUnseen))
}

func isElided(form indebugger.Form) bool {
	return (form.Kind == indebugger.WordForm && strings.Contains(form.Text, "…")) || slices.ContainsFunc(form.Parts, isElided)
}

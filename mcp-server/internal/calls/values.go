package calls

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/indebugger"
)

const (
	wordSize = 8
	// mostItems is how many of a sequence's are spelled.
	mostItems = 6
)

// recorded is the bytes of one value.
type recorded []byte

func bytesOf(words []uint64) recorded {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(words))), len(words)*wordSize)
}

func (r recorded) word(at int) uint64 { return binary.LittleEndian.Uint64(r[at:]) }

// number extends an integer to a word.
func (r recorded) number(form *indebugger.Form) uint64 {
	var raw [wordSize]byte
	copy(raw[:], r[form.At:form.At+form.Size])
	spare := 64 - cmp.Or(form.Bits, 8*form.Size)
	number := binary.LittleEndian.Uint64(raw[:]) >> form.Shift << spare
	if form.IsSigned {
		return uint64(int64(number) >> spare)
	}
	return number >> spare
}

// copied returns as much as could be read of what a form points to.
func (r recorded) copied(form *indebugger.Form) recorded {
	if form.Copy == 0 {
		return nil
	}
	rest := r[form.Copy+wordSize:]
	return rest[:min(r.word(form.Copy), uint64(len(rest)))] // a record that was overwritten may say anything
}

func (r recorded) length(form *indebugger.Form) uint64 {
	if form.HasEnd {
		return (r.word(form.LengthAt) - r.word(form.At)) / uint64(max(form.Size, 1))
	}
	return r.word(form.LengthAt)
}

// items returns the bytes of a sequence's first elements.
func (r recorded) items(form *indebugger.Form) recorded {
	data, size := r.copied(form), uint64(max(form.Size, 1))
	return data[:min(r.length(form), uint64(len(data))/size)*size]
}

// cString also says whether its end was seen.
func (r recorded) cString(form *indebugger.Form) (text []byte, isWhole bool) {
	text, _, isWhole = bytes.Cut(r.copied(form), []byte{0})
	return text, isWhole
}

func (r recorded) variant(form *indebugger.Form) (active *indebugger.Form) {
	tag := r.number(form)
	for i := range form.Parts {
		if part := &form.Parts[i]; part.Tag != nil && *part.Tag == tag {
			return part
		} else if part.Tag == nil {
			active = part
		}
	}
	return active
}

// valueIn returns false for one that is not known.
func (p *Program) valueIn(words []uint64, value *indebugger.RecordedValue) (recorded, *indebugger.Form, bool) {
	layout := &p.Layouts[value.Layout]
	if p.IsUnknown(value) || value.At+layout.Size > len(words)*wordSize {
		return nil, &p.Layouts[0].Form, false
	}
	return bytesOf(words)[value.At:][:layout.Size], &layout.Form, true
}

// IsUnknown reports whether no probe can record a value.
func (p *Program) IsUnknown(value *indebugger.RecordedValue) bool {
	return value.Layout == 0 || (len(value.Pieces) == 0 && p.Layouts[value.Layout].Size > 0)
}

// A Mask may hide the text of an argument with a name.
type Mask func(name, text string) string

// callText spells a call from its arguments' words.
func (p *Program) callText(index int, words []uint64, areKnown bool, mask Mask) string {
	function := p.Function(index)
	if !function.IsDescribed || (len(function.Arguments) > 0 && (!areKnown || p.Traits[index].LacksArguments)) {
		return p.Label(index) + "(…)"
	}
	texts := make([]string, len(function.Arguments))
	for i := range texts {
		data, form, _ := p.valueIn(words, &function.Arguments[i])
		texts[i] = mask(function.Arguments[i].Name, p.text(data, form))
	}
	return p.Label(index) + "(" + strings.Join(texts, ", ") + ")"
}

// resultText is empty for a function that has none.
func (p *Program) resultText(index int, words []uint64) string {
	if result := p.Function(index).Result; result != nil {
		data, form, _ := p.valueIn(words, result)
		return " = " + p.text(data, form)
	}
	return ""
}

func (p *Program) text(r recorded, form *indebugger.Form) string {
	switch form.Kind {
	case indebugger.WordForm:
		return form.Text
	case indebugger.PointerForm:
		return p.pointerText(r.word(form.At), form.Text)
	case indebugger.ReferenceForm:
		if len(r.copied(form)) < form.Size {
			return fmt.Sprintf("%#x <unreadable>", r.word(form.At))
		}
		return p.text(r, &form.Parts[0])
	case indebugger.CStringForm:
		text, isWhole := r.cString(form)
		if len(r.copied(form)) == 0 || (form.MayBeUnset && !isPrintable(text)) {
			return p.pointerText(r.word(form.At), form.Text)
		}
		return quoted(text, isWhole)
	case indebugger.TextForm, indebugger.SequenceForm:
		return p.sequenceText(r, form)
	case indebugger.RecordForm:
		return p.recordText(r, form)
	case indebugger.VariantForm:
		if active := r.variant(form); active != nil {
			return p.text(r, active)
		}
		return "<invalid tag>"
	default:
		return p.numberText(r.number(form), form)
	}
}

func (p *Program) pointerText(address uint64, null string) string {
	if index, found := p.byStart[address]; found {
		return p.Label(index)
	} else if address == 0 {
		return cmp.Or(null, "NULL")
	}
	return fmt.Sprintf("%#x", address)
}

func (p *Program) numberText(number uint64, form *indebugger.Form) string {
	plain := strconv.FormatUint(number, 10)
	if form.IsSigned {
		plain = strconv.FormatInt(int64(number), 10)
	}
	switch {
	case form.Kind == indebugger.FloatForm:
		return floatText(number, form.Size)
	case form.Kind == indebugger.EnumForm:
		return cmp.Or(p.Names[form.Names][plain], form.Text+plain)
	case form.Kind == indebugger.BoolForm && number < 2:
		return strconv.FormatBool(number == 1)
	case form.Kind == indebugger.CharacterForm && form.Size == 1 && byte(number) >= utf8.RuneSelf:
		return fmt.Sprintf(`'\x%02x'`, byte(number))
	case form.Kind == indebugger.CharacterForm && number <= utf8.MaxRune && utf8.ValidRune(rune(number)):
		return strings.Replace(strconv.QuoteRune(rune(number)), `\x00`, `\0`, 1)
	}
	return plain
}

// floatText has a point or an exponent, as other replies do.
func floatText(bits uint64, size int) string {
	number := math.Float64frombits(bits)
	if size == 4 {
		number = float64(math.Float32frombits(uint32(bits)))
	}
	if magnitude := math.Abs(number); number != 0 && !(1e-4 <= magnitude && magnitude < 1e16) {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(number, 'e', -1, 8*size)), "+")
	}
	text := strconv.FormatFloat(number, 'f', -1, 8*size)
	if !strings.Contains(text, ".") {
		text += ".0"
	}
	return text
}

func isPrintable(text []byte) bool {
	for len(text) > 0 && utf8.FullRune(text) { // the copy may end within a character
		letter, size := utf8.DecodeRune(text)
		if letter == utf8.RuneError || (letter < ' ' && !strings.ContainsRune("\t\r\n", letter)) {
			return false
		}
		text = text[size:]
	}
	return true
}

func quoted(text []byte, isWhole bool) string {
	if isWhole {
		return strconv.Quote(string(text))
	}
	for cut := 1; cut < utf8.UTFMax && cut <= len(text); cut++ {
		if start := len(text) - cut; utf8.RuneStart(text[start]) && !utf8.FullRune(text[start:]) {
			text = text[:start]
			break
		}
	}
	return strconv.Quote(string(text)) + "…"
}

func (p *Program) sequenceText(r recorded, form *indebugger.Form) string {
	length, data := r.length(form), r.items(form)
	if form.Text != "" && r.word(form.At) == 0 {
		return form.Text
	}
	var items []string
	for at := 0; len(form.Parts) > 0 && at < len(data) && len(items) < mostItems; at += form.Size {
		items = append(items, p.text(data[at:], &form.Parts[0]))
	}
	switch {
	case form.Kind == indebugger.TextForm && uint64(len(data)) == length:
		return quoted(data, true)
	case form.Kind == indebugger.TextForm:
		return fmt.Sprintf("len %d %s", length, quoted(data, false))
	case uint64(len(items)) == length:
		return "[" + strings.Join(items, ", ") + "]"
	}
	return fmt.Sprintf("len %d [%s]", length, strings.Join(append(items, "…"), ", "))
}

func (p *Program) recordText(r recorded, form *indebugger.Form) string {
	parts := make([]string, len(form.Parts))
	for i := range parts {
		if parts[i] = p.text(r, &form.Parts[i]); form.Parts[i].Name != "" {
			parts[i] = form.Parts[i].Name + " = " + parts[i]
		}
	}
	if form.Parts[0].Name == "" {
		return form.Text + "(" + strings.Join(parts, ", ") + ")"
	}
	return strings.TrimLeft(form.Text+" {"+strings.Join(parts, ", ")+"}", " ")
}

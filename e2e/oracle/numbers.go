package oracle

import (
	"encoding/hex"
	"math/big"
	"slices"
	"strings"
)

func (n *node) integer() *big.Int {
	number, _ := new(big.Int).SetString(n.text, 0)
	return number
}

func (n *node) bytes() []byte {
	data, _ := hex.DecodeString(n.text)
	return data
}

// A float is an exact binary floating-point number of any width.
type float struct {
	negative bool
	special  string // inf or nan
	// Its magnitude, and the least and the greatest that round to it.
	size, low, high *big.Rat
}

// floatFormats gives the bits of the exponent and of the fraction, by size in bytes.
var floatFormats = map[int][2]int{2: {5, 10}, 4: {8, 23}, 8: {11, 52}, 10: {15, 63}, 16: {15, 112}}

func decodeFloat(littleEndian []byte) float {
	data := slices.Clone(littleEndian)
	slices.Reverse(data)
	bits, width := new(big.Int).SetBytes(data), 8*len(data)
	exponentBits, fractionBits := floatFormats[len(data)][0], floatFormats[len(data)][1]
	highest := 1<<exponentBits - 1
	exponent := int(new(big.Int).Rsh(bits, uint(width-1-exponentBits)).Int64()) & highest
	fraction := new(big.Int).Mod(bits, power(fractionBits).Num())
	f, isRound := float{negative: bits.Bit(width-1) == 1}, fraction.Sign() == 0
	if exponent == highest {
		f.special = map[bool]string{true: "inf", false: "nan"}[isRound]
		return f
	}
	scale := max(exponent, 1) - highest/2 - fractionBits
	f.size = new(big.Rat).SetInt(fraction.SetBit(fraction, fractionBits, uint(min(exponent, 1))))
	f.size.Mul(f.size, power(scale))
	f.high = new(big.Rat).Add(f.size, power(scale-1))
	if isRound && exponent > 1 {
		scale-- // the numbers below a power of two are closer
	}
	f.low = new(big.Rat).Sub(f.size, power(scale-1))
	return f
}

// nearestFloat rounds decimal text to a float of a size in bytes.
func nearestFloat(text string, size int) (*big.Float, error) {
	precision, leastNormal := floatFormats[size][1]+1, 3-1<<(floatFormats[size][0]-1)
	number, _, err := big.ParseFloat(text, 10, uint(precision), big.ToNearestEven)
	if err == nil && number.MantExp(nil) < leastNormal { // a subnormal has fewer bits
		number, _, err = big.ParseFloat(text, 10, uint(max(precision+number.MantExp(nil)-leastNormal, 1)), big.ToNearestEven)
	}
	return number, err
}

func power(exponent int) *big.Rat {
	number := new(big.Rat).SetInt(new(big.Int).Lsh(big.NewInt(1), uint(max(exponent, -exponent))))
	if exponent < 0 {
		number.Inv(number)
	}
	return number
}

// readsFrom reports whether decimal text reads back as this very number.
func (f float) readsFrom(text string) bool {
	digits, negative := strings.CutPrefix(text, "-")
	if f.special != "" {
		return digits == f.special && (negative == f.negative || digits == "nan")
	}
	size, ok := new(big.Rat).SetString(digits)
	return ok && negative == f.negative && size.Cmp(f.low) >= 0 && size.Cmp(f.high) <= 0
}

func (f float) String() string {
	sign := map[bool]string{true: "-"}[f.negative]
	if f.special != "" {
		return sign + f.special
	}
	return sign + new(big.Float).SetPrec(128).SetRat(f.size).Text('g', 36)
}

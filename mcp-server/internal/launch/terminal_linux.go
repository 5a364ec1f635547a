package launch

import "golang.org/x/sys/unix"

const (
	getModes, setModes = unix.TCGETS, unix.TCSETS
	countInput         = unix.TIOCINQ
	disabledCharacter  = 0
)

package launch

import "golang.org/x/sys/unix"

const (
	getModes, setModes = unix.TIOCGETA, unix.TIOCSETA
	countInput         = 0x4004667f // FIONREAD
	disabledCharacter  = 0xff
)

package children

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// pidfdInfo is the first version of struct pidfd_info, in linux/pidfd.h.
type pidfdInfo struct {
	mask     uint64
	_        [52]byte
	exitCode uint32
}

const (
	// pidfdGetInfo is _IOWR(0xFF, 11, pidfdInfo).
	pidfdGetInfo  = 0xC040FF0B
	pidfdInfoExit = 1 << 3
)

// exitStatus tells how a process ended. /proc knows until its parent has waited for it, and its pidfd after that, from Linux 6.15 on.
func exitStatus(pid, pidfd int) (status unix.WaitStatus, known bool) {
	// While a signal can be sent by the pidfd, the pid is not yet a stranger's.
	if e, found := readEntry(pid); found && e.ended && unix.PidfdSendSignal(pidfd, 0, nil, 0) == nil {
		return e.status, true
	}
	info := pidfdInfo{mask: pidfdInfoExit}
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(pidfd), pidfdGetInfo, uintptr(unsafe.Pointer(&info)))
	return unix.WaitStatus(info.exitCode), errno == 0 && info.mask&pidfdInfoExit != 0
}

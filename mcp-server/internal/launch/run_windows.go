package launch

import "os/exec"

// killChildrenToo has no process groups to use here: a cancelled build's compilers finish their file.
func killChildrenToo(*exec.Cmd) {}

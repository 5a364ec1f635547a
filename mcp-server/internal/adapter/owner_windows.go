package adapter

import "io/fs"

// onlyUserWrites holds because on Windows the temporary folder is inside the user's profile.
func onlyUserWrites(fs.FileInfo) bool { return true }

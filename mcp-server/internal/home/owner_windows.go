package home

import "io/fs"

// OnlyUserWrites holds because on Windows the temporary folder is inside the user's profile.
func OnlyUserWrites(fs.FileInfo) bool { return true }

# Its providers differ between versions, so the script looks them up with getattr.

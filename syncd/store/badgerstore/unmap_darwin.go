package badgerstore

// unmapFiles has nothing to do: macOS does not count clean pages of files as a process's memory.
func (*Store) unmapFiles() bool { return true }

package files

import (
	"path/filepath"
	"strings"
)

// Resolve returns the path that a command in the file at from means by path:
// it starts from that file's folder, or if from is empty, from the working one.
// A leading ~/ is the home folder, as in a shell.
func Resolve(sys System, from, path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := sys.Home(); err == nil {
			return filepath.Join(home) + string(filepath.Separator) + rest
		}
	}
	if from == "" || path == "" || filepath.IsAbs(path) {
		return path
	}
	folder := folderOf(sys, from)
	if !filepath.IsAbs(from) {
		folder = relative(folderOf(sys, ""), folder)
	}
	if folder == "." {
		return path
	}
	return folder + string(filepath.Separator) + path // Join would take link/.. for nothing
}

// Relative is the inverse of Resolve: it returns the path by which a file
// written at from reaches path.
func Relative(sys System, from, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return relative(folderOf(sys, from), absolute(sys, path))
}

func relative(base, path string) string {
	if rel, err := filepath.Rel(base, path); err == nil {
		return rel
	}
	return path
}

// folderOf returns the absolute folder that the file at path is really in, or
// will be. For a stream, that is the working folder.
func folderOf(sys System, path string) string {
	info, err := sys.Stat(path)
	if path == "" || path == "-" || isDescriptor(path) || err == nil && !info.Mode().IsRegular() {
		return realFolder(sys, "")
	}
	if real, err := sys.Real(path); err == nil {
		return filepath.Dir(real)
	}
	return realFolder(sys, path)
}

// absolute returns a name for path with no links among its folders. The file need not exist.
func absolute(sys System, path string) string {
	return filepath.Join(realFolder(sys, path), filepath.Base(path))
}

// realFolder returns the absolute folder in which path names a file.
func realFolder(sys System, path string) string {
	folder, _ := filepath.Split(path)
	if real, err := sys.Real(folder + "."); err == nil {
		return real
	}
	if filepath.IsAbs(path) {
		return filepath.Dir(path)
	}
	here, _ := sys.Real(".") // if even that fails, a relative path is the best there is
	return filepath.Join(here, folder)
}

// Complete returns the paths in the folder that prefix is in, with a slash
// after each subfolder.
func Complete(sys System, prefix string) []string {
	folder, start := filepath.Split(prefix)
	entries, _ := sys.ReadDir(Resolve(sys, "", folder) + ".") // what cannot be read has no completions
	var paths []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name[0] == '.' && start == "":
		case entry.IsDir():
			paths = append(paths, folder+name+"/")
		default:
			paths = append(paths, folder+name)
		}
	}
	return paths
}

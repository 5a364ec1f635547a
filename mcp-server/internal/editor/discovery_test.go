package editor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/debugger-mcp/debugger-mcp/protocol"
)

func window(url string, folders ...string) Address {
	return Address{WindowFile: protocol.WindowFile{URL: url, Folders: folders}}
}

func TestChoose(t *testing.T) {
	realDir, link := t.TempDir(), filepath.Join(t.TempDir(), "link")
	if err := os.Symlink(realDir, link); err != nil {
		t.Fatal(err)
	}
	open := []Address{window("shop", "/p/shop"), window("nested", "/p/docs", "/p/shop/lib"), window("linked", link)}
	for path, want := range map[string]string{
		"/p/shop": "shop", "/p/shop/src": "shop", "/p/shop/lib/x": "nested", "/p/docs": "nested", realDir: "linked",
	} {
		if got, err := Choose(open, path); err != nil || got.URL != want || !got.Matched {
			t.Errorf("Choose(%q) = %+v, %v; want %s", path, got, err, want)
		}
	}
	if _, err := Choose(open, "/p/shopping"); err == nil || !strings.Contains(err.Error(), "/p/docs, /p/shop/lib (nested)") {
		t.Errorf("with no match, the error should list the windows: %v", err)
	}
	if got, err := Choose(open[:1], "/elsewhere"); err != nil || got.URL != "shop" || got.Matched {
		t.Errorf("the only window should be taken, unmatched: %+v, %v", got, err)
	}
	if _, err := Choose([]Address{window("a", "/p"), window("b", "/p"), window("c", "/q")}, "/p"); err == nil || strings.Contains(err.Error(), "/q") {
		t.Errorf("a tie should list only the tied windows: %v", err)
	}
}

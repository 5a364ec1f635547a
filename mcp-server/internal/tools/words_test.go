package tools

import (
	"strings"
	"testing"
)

func TestEachToolHasWordsForThePerson(t *testing.T) {
	listed, err := connect(t.Context(), t, func(*toolbox) {}).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if len(listed.Tools) != len(wordsByTool) {
		t.Errorf("there are %d tools, and words for %d", len(listed.Tools), len(wordsByTool))
	}
	for _, tool := range listed.Tools {
		_, told := narrate(t.Context(), tool.Name, nil)
		if told.result == nil || strings.Contains(told.inProgress()+told.ending("done", nil).Text, "%") {
			t.Errorf("%s has the words %q and %q", tool.Name, told.doing, told.did)
		}
	}
}

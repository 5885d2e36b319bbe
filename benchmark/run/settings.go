package run

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"gattina/llm"
)

// storedSettings is the settings column of a run.
type storedSettings struct {
	*llm.Settings
	Prompt       string `json:"prompt"`
	ExamplesSeed int64  `json:"examples_seed"`
}

// An identity is what the headlines of a run share. Settings is a JSON object.
type identity struct{ name, settings string }

// identify leaves out the value of a dropped setting, which the server never saw.
func identify(name string, s storedSettings) identity {
	data, _ := json.Marshal(s) // It holds no NaN, and its raw JSON has been parsed.
	if s.Settings != nil && len(s.Dropped) > 0 {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal(data, &fields)
		for _, dropped := range s.Dropped {
			delete(fields, dropped)
		}
		data, _ = json.Marshal(fields)
	}
	return identity{name, string(data)}
}

// decode fills in as much of into as the settings have. They were found to be an object when their row was read.
func (id identity) decode(into any) { _ = json.Unmarshal([]byte(id.settings), into) }

// admit returns an error unless a row that was made as stored belongs to this run.
func (id identity) admit(stored identity) error {
	var had, now map[string]any
	var current llm.Settings
	stored.decode(&had)
	id.decode(&now)
	id.decode(&current)
	all := maps.Clone(now)
	maps.Copy(all, had)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		// A server may begin to refuse a setting in the middle of a run.
		if name != "dropped" && !slices.Contains(current.Dropped, name) && !reflect.DeepEqual(had[name], now[name]) {
			return mismatch(name, had[name], now[name])
		}
	}
	if stored.name != id.name {
		return mismatch("name", stored.name, id.name)
	}
	return nil
}

func mismatch(setting string, had, now any) error {
	before, _ := json.Marshal(had) // Both came from JSON.
	after, _ := json.Marshal(now)
	return fmt.Errorf("the run was made with %s %.80s, not %.80s; a file holds one model, prompt and settings, so write to another one", setting, before, after)
}

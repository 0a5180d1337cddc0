package main

import (
	"encoding/json"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"autoencoder-playground/bench/rig"
	"autoencoder-playground/internal/dataset"
	"autoencoder-playground/internal/server"
)

func TestAKilledServerKeepsWhatItAcknowledgedAndTheHostCanPruneIt(t *testing.T) {
	t.Setenv("RUN_AS_PLAYGROUND", "1")
	data := t.TempDir()
	server := rig.Start(os.Args[0], "127.0.0.1:0", data)
	defer func() { server.Kill() }()
	visitor := rig.NewVisitor(server.Host)
	id := rig.Must(visitor.Ask("/api/sessions", small+`"name": "mine"}`)).ID
	var last rig.Message
	for _, command := range []string{`"step"`, `"set", "set": {"level": 0.25}`, `"step"`} {
		last = rig.Must(visitor.Ask("/api/sessions/"+id+"/commands", `{"type": `+command+`}`))
	}
	if status, _, stderr := playground(t, "", "--addr", "127.0.0.1:0", "--data", data); status != 1 || !strings.Contains(stderr, "another playground") {
		t.Errorf("a second server: status %d, messages %q", status, stderr)
	}
	server.Kill()
	server = rig.Start(os.Args[0], server.Host, data)
	if now := rig.Must(visitor.Ask("/api/sessions/"+id, "")); !now.Owner || now.Step != 2 || string(now.Experiment) != string(last.Experiment) {
		t.Errorf("it comes back as %+v", now)
	}
	server.Kill()

	for _, c := range []struct{ args, want string }{
		{"", "Photos: mine"}, {"--older-than 1 --prune", "0 of 1"}, {id + " --prune", "1 of 1"}, {"", "0 of 0"},
	} {
		if status, out, stderr := playground(t, "", append([]string{"sessions", "--data", data}, strings.Fields(c.args)...)...); status != 0 || !strings.Contains(out, c.want) {
			t.Errorf("sessions %s: status %d, output %q, messages %q", c.args, status, out, stderr)
		}
	}
}

func TestOpenGivesTheAddressToTheBrowser(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it stands in for xdg-open")
	}
	folder := t.TempDir()
	rig.Must(0, os.WriteFile(filepath.Join(folder, "xdg-open"), []byte("#!/bin/sh\necho opened \"$1\"\nkill $PPID\n"), 0o700))
	command := exec.CommandContext(t.Context(), os.Args[0], "--addr", "127.0.0.1:0", "--data", folder, "--open")
	command.Env = []string{"RUN_AS_PLAYGROUND=1", "PATH=" + folder}
	if out, err := command.Output(); err != nil || !strings.Contains(string(out), "opened http://127.0.0.1:") {
		t.Errorf("it prints %q, and ends with %v", out, err)
	}
}

func TestAnExperimentFindsItsImagesBesideItsFile(t *testing.T) {
	folder := t.TempDir()
	rig.Must(0, os.WriteFile(filepath.Join(folder, "mine.csv"), []byte(strings.Repeat(strings.Repeat("0,255,10,", 5)+"20\n", 20)), 0o600))
	rig.Must(0, os.WriteFile(filepath.Join(folder, "mine.json"), []byte(`{"dataset": "mine.csv", "epochs": 1, "invert": true}`), 0o600))
	status, out, stderr := playground(t, "", "train", filepath.Join(folder, "mine.json"), "--json")
	var line struct{ Images int }
	if json.Unmarshal([]byte(out), &line) != nil || line.Images != 16 {
		t.Errorf("status %d, output %q, messages %q", status, out, stderr)
	}
	if status, _, stderr := playground(t, `{"dataset": "minst"}`, "train", "-"); status != 1 || !strings.Contains(stderr, `"dataset"`) || !strings.Contains(stderr, "mnist") {
		t.Errorf("a slip of the pen: status %d, messages %q", status, stderr)
	}
}

func TestOpeningToTheRoomKeepsTheNameThatOwnsTheSessions(t *testing.T) {
	for _, address := range []string{"127.0.0.1:8080", "0.0.0.0:8080", "[::]:8080"} {
		var out strings.Builder
		hosting{}.announce(server.Site{Listening: netip.MustParseAddrPort(address)}, console{out: &out})
		if !strings.Contains(out.String(), "is at http://127.0.0.1:8080\n") {
			t.Errorf("on %s it says %q", address, out.String())
		}
	}
}

func TestExportsOfOwnImagesRepeatByThemselves(t *testing.T) {
	folder, results := t.TempDir(), t.TempDir()
	table, moved := filepath.Join(folder, "mine.csv"), filepath.Join(folder, "moved.csv")
	rig.Must(0, os.WriteFile(table, []byte(strings.Repeat(strings.Repeat("0,255,10,", 5)+"20\n"+strings.Repeat("90,0,255,", 5)+"7\n", 10)), 0o600))
	_, out, _ := playground(t, `{"dataset": "`+table+`", "epochs": 1}`, "train", "-", "--json", "--out", results)
	rig.Must(0, os.Rename(table, moved))
	for i, args := range [][]string{{"experiment.json"}, {"run-0.safetensors"}, {"run-0.safetensors", "--dataset", moved}} {
		if i == 2 {
			rig.Must(0, os.Remove(filepath.Join(results, dataset.FileName)))
		}
		_, again, stderr := playground(t, "", append([]string{"train", "--json", filepath.Join(results, args[0])}, args[1:]...)...)
		if lines := jsonLines(t, again); len(lines) != 1 || lines[0]["test_error"] != jsonLines(t, out)[0]["test_error"] {
			t.Errorf("%s gives %q and %q, want %q", args, again, stderr, out)
		}
	}
}

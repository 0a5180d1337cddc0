package server

import (
	"archive/zip"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"io"
	"io/fs"
	"mime"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v5"

	"autoencoder-playground/internal/errs"
	"autoencoder-playground/internal/host"
	"autoencoder-playground/internal/importer"
	"autoencoder-playground/web"
)

func flatPicture(width, height int, ink color.Color) string {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	draw.Draw(picture, picture.Rect, image.NewUniform(ink), image.Point{}, draw.Src)
	var file strings.Builder
	_ = png.Encode(&file, picture)
	return file.String()
}

func (b browser) uploading(files map[string]string) *http.Request {
	var body strings.Builder
	form := multipart.NewWriter(&body)
	for name, content := range files {
		part, _ := form.CreateFormFile("file", name)
		_, _ = part.Write([]byte(content))
	}
	form.Close()
	request := b.request(http.MethodPost, "/api/uploads", body.String())
	request.Header.Set("Content-Type", form.FormDataContentType())
	return request
}

func redsAndBlues() map[string]string {
	files := map[string]string{"pets/notes.txt": "Dear reader"}
	for i := range uint8(6) {
		files[fmt.Sprintf("pets/red/%d.png", i)] = flatPicture(5, 4, color.RGBA{200 + i, 0, 0, 255})
		files[fmt.Sprintf("pets/blue/%d.png", i)] = flatPicture(5, 4, color.RGBA{0, 0, 200 + i, 255})
	}
	return files
}

func TestAnUploadIsPreviewedTrainedOnAndCopiedOnlyByThoseWhoMay(t *testing.T) {
	teacher := start(t)
	a := teacher.send(teacher.uploading(redsAndBlues()))
	if a.status != http.StatusCreated || a.json["count"] != 12.0 || a.json["name"] != "pets" || fmt.Sprint(a.json["classes"]) != "[map[count:6 name:blue] map[count:6 name:red]]" {
		t.Fatalf("got %d %s", a.status, a.body)
	}
	id, student := a.json["id"].(string), teacher.stranger()
	path, experiment := "/api/uploads/"+id, `{"dataset": "`+id+`", "transpose": true}`
	plain, inverted := teacher.ask(path+"/preview.png"), teacher.ask(path+"/preview.png?invert=true")
	if plain.status != 200 || inverted.status != 200 || bytes.Equal(plain.body, inverted.body) || teacher.ask(path+"?size=65").status != 400 {
		t.Errorf("the previews give %d and %d", plain.status, inverted.status)
	}
	if student.ask(path).status != 404 || student.ask(path+"/preview.png").status != 404 || student.ask("/api/sessions", experiment).status != 400 {
		t.Error("a stranger reaches the upload")
	}
	state := teacher.ask("/api/sessions", experiment)
	if data, _ := state.json["data"].(map[string]any); data["width"] != 4.0 || state.json["inputs"] != 60.0 {
		t.Fatalf("the session is %s", state.body)
	}
	if own := student.ask("/api/sessions/"+state.json["id"].(string)+"/copy", ""); own.status != 201 || student.ask(path).status != 200 {
		t.Errorf("the copy gives %s", own.body)
	}
}

func TestAFailedUploadNamesTheCauseAndKeepsNothing(t *testing.T) {
	b := start(t)
	for length := int64(0); length < 700; length += 13 {
		cutShort := b.uploading(redsAndBlues())
		cutShort.ContentLength, cutShort.Body = length, io.NopCloser(io.LimitReader(cutShort.Body, length))
		if a := b.send(cutShort); !strings.Contains(string(a.body), "cut short") {
			t.Fatalf("its first %d bytes give %s", length, a.body)
		}
	}
	tooLarge := b.uploading(nil)
	tooLarge.ContentLength, tooLarge.Body = importer.MaxBytes+1, io.NopCloser(rand.Reader)
	tooLarge.Header.Set("Expect", "100-continue")
	for want, request := range map[string]*http.Request{
		"empty.csv": b.uploading(map[string]string{"empty.csv": ""}), "no file": b.uploading(nil),
		"multipart": b.request(http.MethodPost, "/api/uploads", "1,2,3,4"), "GB at most": tooLarge,
		"neither a built-in": b.request(http.MethodPost, "/api/sessions", `{"dataset": "files_test.go"}`),
	} {
		if a := b.send(request); a.status != 400 || !strings.Contains(string(a.body), want) {
			t.Errorf("got %d %s, want %q", a.status, a.body, want)
		}
	}
	if stored := b.ask("/healthz").json["stored_bytes"]; stored != 0.0 {
		t.Errorf("%v bytes are stored", stored)
	}
}

func TestAPictureIsFittedToTheDataAndReconstructed(t *testing.T) {
	b := start(t)
	path := "/api/sessions/" + b.ask("/api/sessions", `{"dataset": "fashion", "layers": [2]}`).json["id"].(string)
	var fitted struct{ Picture []byte }
	a := b.stranger().ask(path+"/picture", flatPicture(300, 200, color.Gray{250}))
	_ = json.Unmarshal(a.body, &fitted)
	if !bytes.Equal(fitted.Picture, bytes.Repeat([]byte{5}, 784)) {
		t.Fatalf("white paper becomes %.80s", a.body)
	}
	drawing := path + "/figures/drawing.png"
	if with := b.ask(drawing + "?picture=" + url.QueryEscape(fmt.Sprintf("%q", a.json["picture"]))); with.status != 200 || bytes.Equal(with.body, b.ask(drawing).body) {
		t.Errorf("the drawing gives %d", with.status)
	}
	if a := b.ask(path+"/picture", strings.Repeat("x", host.MaxPictureBytes+1)); !strings.Contains(string(a.body), "64 MB") || b.ask(drawing+`?picture="AAAA"`).status != 400 {
		t.Errorf("too large a picture gives %s", a.body)
	}
}

func TestResultsDownloadAndTheirWeightsOpenAgain(t *testing.T) {
	b := start(t)
	path, other := b.create(), b.create()
	b.ask(path+"/commands", `{"type": "step"}`)
	var files []struct{ Name string }
	_ = json.Unmarshal(b.ask(path+"/files").body, &files)
	everything := b.stranger().ask(path + "/files/results.zip").body
	archive, err := zip.NewReader(bytes.NewReader(everything), int64(len(everything)))
	if err != nil || len(files) < 10 || len(archive.File) < len(files)+9 || b.ask(path+"/files/nothing").status != 404 {
		t.Fatalf("there are %d files, and the archive gives %v", len(files), err)
	}
	weights := string(b.ask(path + "/files/run-1.safetensors").body)
	if b.stranger().ask(other+"/weights", weights).status != 403 || b.ask(other+"/weights", weights[:len(weights)-1]).status != 400 {
		t.Error("a stranger's weights, or a cut file, are taken")
	}
	a := b.ask(other+"/weights", weights)
	if a.json["step"] != 1.0 || !bytes.Equal(b.ask(other+"/files/run-0-examples.npz").body, b.ask(path+"/files/run-1-examples.npz").body) {
		t.Errorf("the weights open as %s", a.body)
	}
}

func TestWeightsOnOwnImagesOpenWhereverTheSameImagesAre(t *testing.T) {
	first := start(t)
	id := first.send(first.uploading(redsAndBlues())).json["id"].(string)
	path := "/api/sessions/" + first.ask("/api/sessions", `{"dataset": "`+id+`", "layers": [3]}`).json["id"].(string)
	want := first.ask(path+"/commands", `{"type": "step"}`).json["runs"].([]any)[0].(map[string]any)["test_error"]
	weights := string(first.ask(path + "/files/run-0.safetensors").body)
	for _, files := range []map[string]string{redsAndBlues(), {"copy.playground": string(first.ask(path + "/files/own-images.playground").body)}} {
		other := start(t)
		elsewhere := other.create()
		if a := other.ask(elsewhere+"/weights", weights); a.status != http.StatusBadRequest || !strings.Contains(string(a.body), "bring the same files") {
			t.Errorf("without the images they give %d %s", a.status, a.body)
		}
		other.send(other.uploading(files))
		if a := other.ask(elsewhere+"/weights", weights); a.status != http.StatusOK || a.json["runs"].([]any)[0].(map[string]any)["test_error"] != want {
			t.Errorf("with the images they give %d %.200s", a.status, a.body)
		}
	}
}

func TestAnswersAreTheOwnersAlone(t *testing.T) {
	owner := start(t)
	path, markdown := owner.create(), `"# T\n## S\n~~~experiment\n{\"dataset\": \"spiral\"}\n~~~"`
	owner.ask(path+"/commands", `{"type": "lesson", "markdown": `+markdown+`}`)
	owner.ask(path+"/commands", `{"type": "answer", "answer": {"prediction": "secret one", "note": "secret two", "stage": 1}}`)
	for who, secrets := range map[browser]int{owner: 2, owner.stranger(): 0} {
		stream, _ := who.dial(path+"/stream?figures=none", nil)
		archive := who.ask(path + "/files/results.zip").body
		files, _ := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
		zipped, _ := fs.ReadFile(files, "report.html")
		for i, text := range [][]byte{who.ask(path).body, who.ask(path + "/files/report.html").body, zipped, fmt.Append(nil, stream.next())} {
			if got := bytes.Count(text, []byte("secret ")); got != secrets || len(text) == 0 {
				t.Errorf("answer %d has %d secrets, want %d", i, got, secrets)
			}
		}
		if copied := who.ask(path+"/copy", "").body; bytes.Contains(copied, []byte("secret ")) {
			t.Error("a copy has them")
		}
	}
}

func TestAnAnswerThatFailsHalfWayLooksFailed(t *testing.T) {
	server := httptest.NewUnstartedServer(nil)
	server.Config = New(nil, Site{}, nil)
	for path, fail := range map[string]func() error{"/error": func() error { return io.ErrShortWrite }, "/panic": func() error { panic("on purpose") }} {
		server.Config.Handler.(*echo.Echo).GET(path, func(c *echo.Context) error {
			_, _ = c.Response().Write(make([]byte, 1<<20))
			return fail()
		})
	}
	server.Start()
	defer server.Close()
	for _, path := range []string{"/error", "/panic"} {
		response, err := http.Get(server.URL + path)
		if err == nil {
			_, err = io.ReadAll(response.Body)
			response.Body.Close()
		}
		if err == nil {
			t.Errorf("%s looks whole", path)
		}
	}
}

func TestHEADIsAnsweredAndThePagesTypesAreItsOwn(t *testing.T) {
	b := start(t)
	_ = mime.AddExtensionType(".css", "text/plain") // as a Windows registry may say
	for path, want := range map[string]string{"/": "text/html", "/css/base.css": "text/css", "/healthz": "application/json", b.create() + "/files/results.zip": "application/zip"} {
		if a := b.send(b.request(http.MethodHead, path, "")); a.status != http.StatusOK || !strings.HasPrefix(a.header.Get("Content-Type"), want) {
			t.Errorf("%s gives %d, as %q", path, a.status, a.header.Get("Content-Type"))
		}
	}
	for _, name := range web.Assets() {
		if mediaTypes[filepath.Ext(name)] == "" {
			t.Errorf("%s has no type", name)
		}
	}
}

func TestOneByteMoreThanTheSpoolsHoldIsRefused(t *testing.T) {
	h := handlers{temporaryFile: func() (*os.File, error) { return os.CreateTemp(t.TempDir(), "") }, spooled: new(atomic.Int64)}
	spool, _ := h.newSpool()
	defer spool.close()
	h.spooled.Store(maxSpooled - 1)
	_, err := spool.add(strings.NewReader("a"))
	if _, second := spool.add(strings.NewReader("b")); err != nil || errs.CodeOf(second) != errs.Full {
		t.Errorf("the last byte gives %v, and the next %v", err, second)
	}
}

package page

import (
	"cmp"
	"context"
	"encoding/json"
	"html"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/lemmacheck/lemmacheck/internal/testkit/sample"
)

// probe runs in a frame of a phone's width, since a headless window cannot be made that narrow.
const probe = `<script>
addEventListener("load", async () => {
  await document.fonts.ready;
  const all = selector => [...document.querySelectorAll(selector)];
  const shown = {};
  for (const radio of all(".filter input").reverse()) {
    radio.click();
    shown[radio.value] = all(".claim").filter(claim => claim.checkVisibility()).map(claim => claim.dataset.verdict);
  }
  const [above, below] = [...document.querySelector("mfrac").children].map(part => part.getBoundingClientRect());
  parent.document.body.textContent = "RESULT" + JSON.stringify({
    shown, stacked: above.bottom <= below.top, font: [...document.fonts].map(font => font.status).join(),
    overflows: document.documentElement.scrollWidth > innerWidth, images: all("img").length,
  }) + "END";
});
</script>`

type observation struct {
	Shown              map[string][]string
	Stacked, Overflows bool
	Font               string
	Images             int
}

func TestInChromium(t *testing.T) {
	browser, err := exec.LookPath(cmp.Or(os.Getenv("LEMMACHECK_CHROMIUM"), "chromium"))
	if err != nil {
		t.Skip("chromium is not on PATH, and LEMMACHECK_CHROMIUM does not name a browser")
	}
	check := sample.Check()
	check.Results[0].Title = hazards + strings.Repeat("long", 50)
	check.Results[0].Source = "claim below\nfor x in [0, 1]\nshow x/2 <= sqrt(x" + strings.Repeat(" + x", 40) + ")\n"
	// The policy stays, but for the probe.
	page := strings.Replace(pageOf(t, check, sample.Train()), "default-src 'none';", "default-src 'none'; script-src 'unsafe-inline';", 1) + probe
	dir := t.TempDir()
	path := filepath.Join(dir, "frame.html")
	frame := `<!doctype html><meta charset="utf-8"><iframe width="360" srcdoc="` + html.EscapeString(page) + `"></iframe>`
	if err := os.WriteFile(path, []byte(frame), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--virtual-time-budget=10000", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox") // it does not start as root otherwise
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	dom, err := exec.CommandContext(ctx, browser, append(args, address.String())...).Output()
	result := regexp.MustCompile(`RESULT(\{.*\})END`).FindSubmatch(dom)
	var got observation
	if err != nil || result == nil || json.Unmarshal(result[1], &got) != nil {
		t.Fatalf("%v: %.300s", err, dom)
	}
	want := observation{Stacked: true, Font: "loaded", Shown: map[string][]string{
		"all": {"proved", "refuted", "survived", "inconclusive"}, "proved": {"proved"}, "refuted": {"refuted"},
		"survived": {"survived"}, "inconclusive": {"inconclusive"},
	}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

package report

import (
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"dewar/internal/observe/sampler"
)

// page is the data from which the page's script draws. The types in page/data.js describe the same.
type page struct {
	Command string       `json:"command"`
	JDK     string       `json:"jdk"`
	Ending  string       `json:"ending"`
	Length  milliseconds `json:"length"`
	Samples int          `json:"samples"`

	Tiers []string `json:"tiers"`
	CPU   byTier   `json:"cpu"`
	// StoredCPU is the part of it that ran in code from the warm cache.
	StoredCPU milliseconds `json:"storedCPU"`
	// Warm is when the program had first settled in optimised code, or never.
	Warm milliseconds `json:"warm"`

	Names           []string         `json:"names"`
	Curve           []slice          `json:"curve"`
	Compilations    compilationTable `json:"compilations"`
	Deoptimisations []deoptimised    `json:"deoptimisations"`
	Collections     [][4]float64     `json:"collections"` // at, took, count, full
	CodeCache       [][2]float64     `json:"codeCache"`   // at, bytes
	Flame           []flameNode      `json:"flame"`
	Methods         []hotMethod      `json:"methods"`
	Findings        []finding        `json:"findings"`
	// Headline is the index of the deoptimisation that the first screen shows whatever its rank, or -1.
	Headline int    `json:"headline"`
	Profile  []byte `json:"profile"`
}

// milliseconds is a time that is a number of them in JSON.
type milliseconds time.Duration

// never is still negative once it has been rounded.
const never = milliseconds(-time.Millisecond)

func (m milliseconds) number() float64 { return math.Round(float64(m)/1e3) / 1e3 }

func (m milliseconds) MarshalJSON() ([]byte, error) {
	return strconv.AppendFloat(nil, m.number(), 'f', -1, 64), nil
}

func (m milliseconds) String() string {
	switch n := m.number(); {
	case n >= 1000:
		return fmt.Sprintf("%.2f s", n/1000)
	case n >= 10:
		return fmt.Sprintf("%.0f ms", n)
	case n >= 0.1:
		return fmt.Sprintf("%.1f ms", n)
	}
	return "under 0.1 ms"
}

type byTier [sampler.TierCount]milliseconds

func (b *byTier) add(tier sampler.Tier, cpu time.Duration) { b[tier] += milliseconds(cpu) }

func (b *byTier) total() (sum milliseconds) {
	for _, cpu := range b {
		sum += cpu
	}
	return sum
}

func (b *byTier) warmingUp() milliseconds { return b[sampler.Interpreted] + b[sampler.Profiling] }

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/data.js
	dataScript string
	//go:embed page/timeline.js
	timelineScript string
	//go:embed page/flame.js
	flameScript string
	//go:embed page/methods.js
	methodsScript string
	//go:embed page/overview.js
	overviewScript string
)

// writeHTML puts the data in as JSON, which escapes all that could end its element. The script puts it in the page only
// as text, and the page's policy allows no other script and no request.
func (p *page) writeHTML(w io.Writer) error {
	script := dataScript + timelineScript + flameScript + methodsScript + overviewScript
	hash := sha256.Sum256([]byte(script))
	before, after, _ := strings.Cut(strings.NewReplacer(
		"{{hash}}", base64.StdEncoding.EncodeToString(hash[:]), "{{style}}", pageStyle, "{{script}}", script,
	).Replace(pageTemplate), "{{data}}")
	_, err := io.WriteString(w, before)
	if err == nil {
		err = json.NewEncoder(w).Encode(p)
	}
	if err == nil {
		_, err = io.WriteString(w, after)
	}
	return err
}

// summary is for the terminal.
func (p *page) summary(pagePath, profilePath string) string {
	const mostFindings, mostMethods = 3, 3
	var b strings.Builder
	fmt.Fprintf(&b, "\ndewar report: the program %s after %v", p.Ending, p.Length)
	if p.Warm >= 0 {
		fmt.Fprintf(&b, ", and was warm after %v", p.Warm)
	}
	percent := func(part milliseconds) float64 { return 100 * float64(part) / float64(cmp.Or(p.CPU.total(), 1)) }
	var shares, hottest []string
	for tier, cpu := range p.CPU {
		if percent(cpu) >= 0.5 {
			shares = append(shares, fmt.Sprintf("%s %.0f%%", p.Tiers[tier], percent(cpu)))
		}
	}
	for _, m := range p.Methods[:min(len(p.Methods), mostMethods)] {
		hottest = append(hottest, fmt.Sprintf("%s %.0f%%", p.Names[m.Name], percent(m.Self.total())))
	}
	fmt.Fprintf(&b, ".\n  %s, %s, %s\n",
		counted(len(p.Compilations.At), "compilation"), counted(len(p.Deoptimisations), "deoptimisation"), counted(p.Samples, "sample"))
	if len(hottest) > 0 {
		fmt.Fprintf(&b, "  Time:    %s\n  Hottest: %s\n", strings.Join(shares, ", "), strings.Join(hottest, ", "))
	}
	for i, f := range p.Findings {
		if i < mostFindings || i == p.Headline {
			fmt.Fprintf(&b, "  * %s (%v %s)\n", strings.Join(f.Title, ""), f.Time, f.Measure)
		}
	}
	fmt.Fprintf(&b, "  Page:    %s\n  Profile: %s\n", pagePath, profilePath)
	return b.String()
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

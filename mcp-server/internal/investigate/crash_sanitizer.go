package investigate

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/debugger"
	"github.com/debugger-mcp/debugger-mcp/mcp-server/internal/inspect"
)

const (
	maxTrails      = 6
	maxTrailFrames = 4
)

var (
	reportStart = regexp.MustCompile(`(?:ERROR|WARNING): (?:Address|Thread)Sanitizer: (.*?)(?: \(pid=\d+\)| on (?:unknown )?(?:address )?0x.*|:? [(\[]?0x.*)?$`)
	reportFrame = regexp.MustCompile(`^#\d+ (?:0x[0-9a-f]+ in )?(.+?) (/.*?|\S+?):(\d+)(?::\d+)?(?: \(.*\))?$`)
	// reportEvent matches the titles of the stacks that matter. Where a thread was created does not.
	reportEvent = regexp.MustCompile(`(?i)^(freed by|(previously )?allocated by|(previous )?(atomic )?(read|write) of size|mutex \S+ (previously )?acquired|location is heap)`)
	reportPlace = regexp.MustCompile(`^(?:(?:Address )?0x[0-9a-f]+ is located|Location is) (.*?)(?: in frame| \[0x.*| \(0x.*| at 0x.*| defined in .*|\.)?$`)
	stackObject = regexp.MustCompile(`^\[(\d+), (\d+)\) ('.*').* <== Memory access at offset \d+ (.*) this variable`)
	reportNoise = regexp.MustCompile(` at 0x[0-9a-f]+| here|:$`)
	asanAccess  = regexp.MustCompile(`^(READ|WRITE) of size \d+`)
)

// wordSanitizer summarises the sanitizer's own report, which alone knows the program's past.
func (d *diagnosis) wordSanitizer(stop *debugger.Stop) {
	if d.Type == "UndefinedBehaviorSanitizer" {
		if d.Message == "" {
			d.Message = stop.Description
		}
		d.cause = d.withMessage(d.Type, d.Message)
		return
	}
	printed, lines := stop.Session.OutputFrom(reportStart), strings.Split(d.Report, "\n")
	if d.Report == "" {
		for _, line := range printed {
			lines = append(lines, line.Text)
		}
	}
	summary := summariseReport(lines, stop.RecordedFrame)
	if summary.kind == "" {
		d.cause = d.Type + " found an error; its report is in the program's output"
		return
	}
	d.retold, d.trails = printed, summary.trails
	d.cause = d.withMessage(d.Type, summary.kind)
	if summary.place != "" {
		d.details = append(d.details, d.withMessage("Memory", summary.place))
	}
	d.pointToReport()
}

type reportSummary struct {
	kind, place string
	trails      []debugger.Trail
}

func summariseReport(lines []string, frameAt func(function, path string, line int) inspect.Frame) (summary reportSummary) {
	var trail *debugger.Trail
	for _, line := range lines {
		line = strings.TrimSpace(colour.ReplaceAllString(line, ""))
		if match := reportFrame.FindStringSubmatch(line); match != nil && trail != nil {
			number, _ := strconv.Atoi(match[3])
			if frame := frameAt(match[1], match[2], number); !frame.Library && len(trail.Frames) < maxTrailFrames {
				trail.Frames = append(trail.Frames, frame)
			}
		}
		if strings.HasPrefix(line, "#") {
			continue
		}
		trail = nil
		if match := reportStart.FindStringSubmatch(line); match != nil {
			summary = reportSummary{kind: strings.TrimPrefix(match[1], "attempting ")}
		} else if access := asanAccess.FindString(line); access != "" && summary.kind != "" { // its stack is the one that is stopped
			summary.kind += ", " + strings.ToLower(access)
		} else if reportEvent.MatchString(line) && len(summary.trails) < maxTrails {
			event := strings.TrimPrefix(reportNoise.ReplaceAllString(line, ""), "previously ")
			summary.trails = append(summary.trails, debugger.Trail{Event: strings.ToUpper(event[:1]) + event[1:]})
			trail = &summary.trails[len(summary.trails)-1]
		} else if match := stackObject.FindStringSubmatch(line); match != nil {
			start, _ := strconv.Atoi(match[1])
			end, _ := strconv.Atoi(match[2])
			summary.place = "the access " + match[4] + " the " + strconv.Itoa(end-start) + "-byte local " + match[3]
		} else if match := reportPlace.FindStringSubmatch(line); match != nil && summary.place == "" {
			summary.place = match[1]
		}
	}
	return summary
}

var colour = regexp.MustCompile("\x1b\\[[0-9;]*m")

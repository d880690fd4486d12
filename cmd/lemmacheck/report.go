package main

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lemmacheck/lemmacheck/internal/base/terminal"
	"github.com/lemmacheck/lemmacheck/internal/output/report"
	"github.com/lemmacheck/lemmacheck/internal/output/report/appendix"
	"github.com/lemmacheck/lemmacheck/internal/output/report/figure"
	"github.com/lemmacheck/lemmacheck/internal/output/report/page"
	"github.com/lemmacheck/lemmacheck/internal/output/wire"
	"github.com/lemmacheck/lemmacheck/training"
)

type renderer func(io.Writer, report.Document) error

var (
	reportFormats = map[string]renderer{"html": page.Write, "json": report.JSON, "markdown": appendix.Markdown, "latex": appendix.LaTeX}
	formatOfFile  = map[string]string{".json": "json", ".md": "markdown", ".tex": "latex"}
)

type reportFlags struct {
	format, out, figures string
	bounds               []string
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	cmd := &cobra.Command{
		Use:   "report PATH...",
		Short: "Merge saved results and run folders into one report",
		Long: `Merge saved results and run folders into one report.

A PATH is a result saved with --format json (- is standard input), a folder that
reproduce wrote, or a run folder of train.
Shards are joined, and must all be there.`,
		Example: `  lemmacheck report result.json runs/mnist --out report.html
  lemmacheck report shard-*.json --out result.json
  lemmacheck report lemmacheck-out --out report.tex --figures figures`,
		RunE: flags.run,
	}
	set := cmd.Flags()
	set.StringVar(&flags.format, "format", "html", "html, json, markdown or latex; --out implies one by .json, .md or .tex")
	set.StringVar(&flags.out, "out", "", "write the report to `FILE` (default: standard output)")
	set.StringVar(&flags.figures, "figures", "", "also write each figure as SVG and PDF in `DIR`")
	boundsFlag(cmd, &flags.bounds)
	formats := slices.Sorted(maps.Keys(reportFormats))
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)))
	return cmd
}

func (f *reportFlags) run(cmd *cobra.Command, paths []string) error {
	if implied, ok := formatOfFile[strings.ToLower(filepath.Ext(f.out))]; ok && !cmd.Flags().Changed("format") {
		f.format = implied
	}
	render, known := reportFormats[f.format]
	// A web page is of no use on a terminal.
	unreadable := f.format == "html" && f.out == "" && terminal.Is(cmd.OutOrStdout())
	switch {
	case !known:
		return fmt.Errorf("--format %q: choose one of html, json, markdown, latex", f.format)
	case len(paths) == 0:
		return errors.New("report needs a saved result or a folder, as in: lemmacheck report result.json --out report.html")
	case unreadable && f.figures == "":
		return errors.New("name a file for the page, as in --out report.html, or choose --format markdown")
	}
	document, err := f.gather(cmd.InOrStdin(), paths)
	if err != nil {
		return err
	}
	switch {
	case f.out != "":
		err = saveReport(f.out, render, document)
	case !unreadable:
		err = render(cmd.OutOrStdout(), document)
	}
	if err == nil && f.figures != "" {
		err = saveFigures(f.figures, document)
	}
	if err == nil && document.Failed() {
		return errFailed
	}
	return err
}

func (f *reportFlags) gather(stdin io.Reader, paths []string) (report.Document, error) {
	files, runFolders, err := sortPaths(paths)
	if err != nil {
		return report.Document{}, err
	}
	if err := refuseOverwrite(f.out, stdin, slices.Concat(files, f.bounds)); err != nil {
		return report.Document{}, err
	}
	var inputs []report.Input
	for _, path := range files {
		read, err := readSaved(stdin, path)
		if err != nil {
			return report.Document{}, err
		}
		inputs = append(inputs, read...)
	}
	trains, err := mergeWithBounds(f.bounds, runFolders)
	if err != nil {
		return report.Document{}, err
	}
	for _, train := range trains {
		inputs = append(inputs, report.Input{Name: strings.Join(runFolders, ", "), Saved: wire.Saved{Train: &train}})
	}
	return report.Merge(inputs)
}

// sortPaths tells saved results from run folders, and opens the folders that reproduce wrote.
func sortPaths(paths []string) (files, runFolders []string, err error) {
	for _, path := range paths {
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		if training.IsRunFolder(path) {
			runFolders = append(runFolders, path)
			continue
		}
		before := len(files)
		for _, kind := range []string{wire.CheckKind, wire.TightenKind, wire.TrainKind} {
			if _, err := os.Stat(resultFile(path, kind)); err == nil {
				files = append(files, resultFile(path, kind))
			}
		}
		if len(files) == before {
			return nil, nil, fmt.Errorf("%s: is not a run folder, and has no check.json or train.json; name the saved results in it, as in %s",
				path, filepath.Join(path, "*.json"))
		}
	}
	return files, runFolders, nil
}

func resultFile(folder, kind string) string { return filepath.Join(folder, kind+".json") }

func saveReport(path string, render renderer, document report.Document) error {
	return saveFile(path, func(w io.Writer) error { return render(w, document) })
}

func saveFigures(folder string, document report.Document) error {
	for name, chart := range figure.Files(document) {
		path := filepath.Join(folder, name)
		if err := saveFile(path+".svg", chart.SVG); err != nil {
			return err
		}
		if err := saveFile(path+".pdf", chart.PDF); err != nil {
			return err
		}
	}
	return nil
}

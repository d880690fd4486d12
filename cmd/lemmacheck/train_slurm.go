package main

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"text/template"

	"al.essio.dev/pkg/shellescape"

	"github.com/lemmacheck/lemmacheck/training"
)

// defaultMaxTasks keeps an array within what shared clusters let one user queue.
const defaultMaxTasks = 100

//go:embed train_slurm.sh.tmpl
var slurmTemplate string

// slurmScript fills the template. The template quotes each string, and none reaches a #SBATCH
// line or a comment, where no quoting would help.
type slurmScript struct {
	Program, Folder, Out, Source string
	Arguments                    []string
	Tasks, LastTask, Cores       int
}

func (f *trainFlags) printSlurmScript(w io.Writer, source string, experiment *training.Experiment) (err error) {
	if f.tasks < 0 || f.tasks > experiment.Runs() {
		return fmt.Errorf("--tasks %d: give a number from 1 to %d, the number of runs", f.tasks, experiment.Runs())
	}
	if f.options.Jobs < 0 {
		return fmt.Errorf("--jobs %d: the number of jobs cannot be negative", f.options.Jobs)
	}
	s := slurmScript{Source: source, Cores: max(f.options.Jobs, 1)}
	s.Tasks = cmp.Or(f.tasks, min((experiment.Runs()+s.Cores-1)/s.Cores, defaultMaxTasks))
	s.LastTask = s.Tasks - 1
	if s.Program, err = os.Executable(); err != nil {
		return err
	}
	if s.Folder, err = os.Getwd(); err != nil {
		return err
	}
	if s.Out, err = filepath.Abs(cmp.Or(f.options.OutDir, filepath.Join("lemmacheck-out", experiment.Name()))); err != nil {
		return err
	}
	if !slices.Contains(training.Presets(), source) {
		if s.Source, err = filepath.Abs(source); err != nil {
			return err
		}
	}

	s.Arguments = []string{
		fmt.Sprint("--seed=", f.options.Seed),
		fmt.Sprint("--jobs=", s.Cores),
		fmt.Sprint("--checkpoint-every=", f.options.CheckpointEvery),
	}
	if f.options.DataDir != "" {
		s.Arguments = append(s.Arguments, "--data="+f.options.DataDir)
	}
	for _, path := range f.bounds {
		s.Arguments = append(s.Arguments, "--bounds="+path)
	}
	for _, override := range f.overrides {
		s.Arguments = append(s.Arguments, "--set="+override)
	}
	script := template.Must(template.New("slurm").Funcs(template.FuncMap{"quote": shellescape.Quote}).Parse(slurmTemplate))
	return script.Execute(w, s)
}

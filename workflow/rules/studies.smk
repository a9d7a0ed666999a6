# Every study has the same two rules: one runs a job, and one sums the jobs up in tables.
for study in plan.studies:

    rule:
        name:
            study
        input:
            planned(study, "needs"),
        output:
            plan.path(study, "jobs", "{job}.json"),
        log:
            plan.path("logs", study, "{job}.log"),
        # Large jobs go first. Else small ones keep taking the memory, and the large end up running alone.
        priority: planned(study, "memory_mb")
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=memory(planned(study, "memory_mb")),
            runtime=planned(study, "minutes"),
        params:
            order=planned(study, "order"),
        shell:
            "python3 -m plylab.pipeline run {params.order:q} {output:q} {input:q} 2>&1 | tee -- {log:q}"

    rule:
        name:
            f"{study}_tables"
        input:
            plan.job_files(study),
        output:
            plan.table_files(study),
        log:
            plan.path("logs", study, "tables.log"),
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=memory(500),
            runtime=10,
        params:
            study=study,
            results_dir=lambda wildcards, output: str(Path(output[0]).parent),
        shell:
            "printf '%s\\n' {input:q}"
            " | python3 -m plylab.pipeline tabulate {params.results_dir:q} {params.study} - 2>&1 | tee -- {log:q}"

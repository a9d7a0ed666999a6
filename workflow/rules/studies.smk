# Every study has the same two rules: one makes a job's result, and one sums the results up in tables.
for study in plan.studies:

    rule:
        name:
            study
        input:
            needed_files(study),
        output:
            plan.path(study, "jobs", "{job}.{version,[0-9]+}.json"),
        log:
            plan.path("logs", study, "{job}.{version}.log"),
        # Large jobs go first. Else small ones keep taking the memory, and the large end up running alone.
        priority: planned(study, memory_mb)
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=planned(study, memory_mb),
            runtime=planned(study, lambda job: job.minutes),
        params:
            study=study,
            task=planned(study, lambda job: job.task),
            name=planned(study, lambda job: job.name),
            arguments=planned(study, lambda job: json.dumps(job.params)),
            seed=plan.config.general.seed,
        shell:
            "python3 -P -m plylab.pipeline run {params.study} {params.task} {params.name:q} {params.arguments:q}"
            " {params.seed} {output:q} {input:q} 2>&1 | tee -- {log:q}"

    if VIEWS:

        rule:
            name:
                f"{study}_tables"
            input:
                plan.job_files(study),
            output:
                plan.table_files(study),
                receipt=plan.tables_receipt(study),
            log:
                plan.path("logs", study, "tables.log"),
            localrule: True
            conda:
                "../envs/plylab.yaml"
            threads: 1
            resources:
                mem_mb=500,
                runtime=10,
            params:
                study=study,
            shell:
                "printf '%s\\n' {input:q}"
                " | python3 -P -m plylab.pipeline tabulate {params.study} {output.receipt:q} 2>&1 | tee -- {log:q}"

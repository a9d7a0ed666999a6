if VIEWS:

    rule report:
        input:
            plan.table_files(*plan.studies),
            [plan.tables_receipt(study) for study in plan.studies],
        output:
            plan.report,
            checks=plan.path("checks.csv"),
            receipt=plan.report_receipt(),
        log:
            plan.path("logs", "report.log"),
        localrule: True
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=1000,
            runtime=10,
        params:
            settings=plan.report_settings,
        shell:
            "python3 -P -m plylab.pipeline report {params.settings:q} {output.receipt:q} 2>&1 | tee -- {log:q}"

    # A rule of its own, because Snakemake deletes a failed rule's output and the report should show what failed.
    rule verify:
        input:
            rules.report.output.checks,
        output:
            touch(plan.path("verified.txt")),
        log:
            plan.path("logs", "verify.log"),
        localrule: True
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=100,
            runtime=1,
        shell:
            "python3 -P -m plylab.pipeline verify {input:q} 2>&1 | tee -- {log:q}"

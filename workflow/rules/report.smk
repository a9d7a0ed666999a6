if VIEWS:

    rule report:
        input:
            [plan.page_receipt(study) for study in plan.studies],
        output:
            plan.report,
            checks=plan.path("checks.csv"),
            receipt=plan.report_receipt(),
        log:
            plan.path("logs", "report.log"),
        localrule: True
        conda:
            "../envs/plylab.yaml"
        resources:
            **view(mem_mb=300),
        params:
            settings=literal(plan.report_settings),
        shell:
            'python3 -IS "$PLYLAB_LAUNCH" report {params.settings:q} {output.receipt:q} >{log:q} 2>&1'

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
        resources:
            **view(mem_mb=100),
        shell:
            'python3 -IS "$PLYLAB_LAUNCH" verify {input:q} >{log:q} 2>&1'

if plan.store:

    # One process on the submit host does all the logging: concurrent writers break a fresh SQLite store.
    rule track:
        input:
            plan.table_files(*plan.studies),
            report=plan.report,
        output:
            RECEIPTS,
        log:
            plan.path("logs", "track.log"),
        localrule: True
        conda:
            "../envs/plylab.yaml"
        threads: 1
        resources:
            mem_mb=600,
            runtime=20,
        params:
            store=plan.config.general.tracking.store,
            results_dir=lambda wildcards, output: str(Path(output[0]).parents[1]),
            studies=plan.studies,
        shell:
            "python3 -m plylab.pipeline track {params.store:q} {params.results_dir:q} {input.report:q} {params.studies}"
            " 2>&1 | tee -- {log:q}"

# Run it before each new version. It has the tables' owner's account, which the servers do not.
apiVersion: batch/v1
kind: Job
metadata:
  name: evenkeel-migrate
spec:
  ttlSecondsAfterFinished: 600
  template:
    spec:
      restartPolicy: OnFailure
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: migrate
          image: evenkeel:0.2.0
          args: [migrate]
          envFrom:
            - secretRef: { name: evenkeel-owner }
          resources:
            requests: { cpu: 50m, memory: 32Mi }
            limits: { memory: 128Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }

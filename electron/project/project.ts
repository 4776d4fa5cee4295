export class Project {}

from experiments.programs.program_code import ProgramCode

CourseCode = ProgramCode

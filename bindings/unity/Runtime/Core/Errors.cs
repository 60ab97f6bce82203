using System;
using System.Collections.Generic;

namespace Moirai
{
    /// <summary>An error or a warning. Lines and columns count from 1, and are 0 for what lies in no file.</summary>
    public sealed class Diagnostic
    {
        /// <summary>A stable name for its kind, such as <c>unknown-type</c>.</summary>
        public string Code { get; }
        public string Message { get; }
        /// <summary>What to write instead. It may be empty.</summary>
        public string Help { get; }
        public string File { get; }
        public int Line { get; }
        public int Column { get; }
        public int EndLine { get; }
        public int EndColumn { get; }
        public bool IsWarning { get; }

        unsafe Diagnostic(Native.Diagnostic* it)
        {
            (Code, Message, Help, File) = (it->Code.ToString(), it->Message.ToString(), it->Help.ToString(), it->File.ToString());
            (Line, Column, EndLine, EndColumn) = ((int)it->Line, (int)it->Column, (int)it->EndLine, (int)it->EndColumn);
            IsWarning = it->IsWarning != 0;
        }

        internal static unsafe Diagnostic[] All(Native.Report* report)
        {
            var all = new Diagnostic[(int)report->Count];
            for (int at = 0; at < all.Length; at++) all[at] = new Diagnostic(report->Diagnostics + at);
            return all;
        }

        public override string ToString() =>
            (Line == 0 ? "" : $"{File}({Line},{Column}): ") + Message + (Help == "" ? "" : $" ({Help})");
    }

    /// <summary>A story, a save, a query, a call or a draw is wrong, or a run has come to a fault.</summary>
    public sealed class MoiraiException : Exception
    {
        /// <summary>At least one. The message is these as the command line prints them.</summary>
        public IReadOnlyList<Diagnostic> Diagnostics { get; }
        /// <summary>Whether the world has stopped for good. If not, nothing has changed.</summary>
        public bool IsFault { get; }

        internal unsafe MoiraiException(Native.Report* report, bool isFault, Exception cause) : base(report->Text.ToString(), cause)
        {
            Diagnostics = Diagnostic.All(report);
            IsFault = isFault;
        }
    }
}

// Written by scripts/derive_events.py; do not edit.
// The source is tools/perf/pmu-events of Linux 7.2.12, which is under GPL-2.0.
// Only the vendors' names and numbers are taken from it, and no description.
constexpr std::array<PerfList, 50> kPerfLists = {{
{'a', "alderlake", "GenuineIntel-6-(97|9A|B7|BA|BF)", "", "cpu_core"},
{'b', "alderlake", "GenuineIntel-6-(97|9A|B7|BA|BF)", "", "cpu_atom"},
{'c', "alderlaken", "GenuineIntel-6-BE", "", ""},
{'d', "arrowlake", "GenuineIntel-6-C[56]", "", "cpu_core"},
{'e', "arrowlake", "GenuineIntel-6-C[56]", "", "cpu_atom"},
{'f', "arrowlake", "GenuineIntel-6-C[56]", "", "cpu_lowpower"},
{'g', "broadwell", "GenuineIntel-6-(3D|47)", "", ""},
{'h', "broadwellde", "GenuineIntel-6-56", "", ""},
{'i', "broadwellx", "GenuineIntel-6-4F", "", ""},
{'j', "cascadelakex", "GenuineIntel-6-55", "[56789ABCDEF]", ""},
{'k', "clearwaterforest", "GenuineIntel-6-DD", "", ""},
{'l', "elkhartlake", "GenuineIntel-6-9[6C]", "", ""},
{'m', "emeraldrapids", "GenuineIntel-6-CF", "", ""},
{'n', "goldmont", "GenuineIntel-6-5[CF]", "", ""},
{'o', "goldmontplus", "GenuineIntel-6-7A", "", ""},
{'p', "grandridge", "GenuineIntel-6-B6", "", ""},
{'q', "graniterapids", "GenuineIntel-6-A[DE]", "", ""},
{'r', "haswell", "GenuineIntel-6-(3C|45|46)", "", ""},
{'s', "haswellx", "GenuineIntel-6-3F", "", ""},
{'t', "icelake", "GenuineIntel-6-7[DE]", "", ""},
{'u', "icelakex", "GenuineIntel-6-6[AC]", "", ""},
{'v', "knightslanding", "GenuineIntel-6-(57|85)", "", ""},
{'w', "lunarlake", "GenuineIntel-6-BD", "", "cpu_core"},
{'x', "lunarlake", "GenuineIntel-6-BD", "", "cpu_atom"},
{'y', "meteorlake", "GenuineIntel-6-(AA|AC|B5)", "", "cpu_core"},
{'z', "meteorlake", "GenuineIntel-6-(AA|AC|B5)", "", "cpu_atom"},
{'A', "pantherlake", "GenuineIntel-6-(CC|D5)", "", "cpu_core"},
{'B', "pantherlake", "GenuineIntel-6-(CC|D5)", "", "cpu_atom"},
{'C', "rocketlake", "GenuineIntel-6-A7", "", ""},
{'D', "sapphirerapids", "GenuineIntel-6-8F", "", ""},
{'E', "sierraforest", "GenuineIntel-6-AF", "", ""},
{'F', "silvermont", "GenuineIntel-6-(37|4A|4C|4D|5A)", "", ""},
{'G', "skylake", "GenuineIntel-6-(4E|5E|8E|9E|A5|A6)", "", ""},
{'H', "skylakex", "GenuineIntel-6-55", "[01234]", ""},
{'I', "snowridgex", "GenuineIntel-6-86", "", ""},
{'J', "tigerlake", "GenuineIntel-6-8[CD]", "", ""},
{'K', "amdzen1", "AuthenticAMD-23-([12][0-9A-F]|[0-9A-F])", "", ""},
{'L', "amdzen2", "AuthenticAMD-23-[[:xdigit:]]+", "", ""},
{'M', "amdzen3", "AuthenticAMD-25-([245][[:xdigit:]]|[[:xdigit:]])", "", ""},
{'N', "amdzen4", "AuthenticAMD-25-[[:xdigit:]]+", "", ""},
{'O', "amdzen5", "AuthenticAMD-26-([12467][[:xdigit:]]|[[:xdigit:]])", "", ""},
{'P', "amdzen6", "AuthenticAMD-26-[[:xdigit:]]+", "", ""},
{'Q', "arm/cortex-a65-e1", "0x410fd060|0x410fd4a0", "", ""},
{'R', "arm/neoverse-n1", "0x410fd0c0", "", ""},
{'S', "arm/neoverse-v1", "0x410fd400", "", ""},
{'T', "arm/neoverse-n2-v2", "0x410fd490|0x410fd4f0", "", ""},
{'U', "arm/neoverse-v3", "0x410fd830", "", ""},
{'V', "arm/neoverse-n3", "0x410fd8e0", "", ""},
{'W', "ampere/ampereone", "0xc00fac30", "", ""},
{'X', "ampere/ampereonex", "0xc00fac40", "", ""},
}};
// Sorted lines of NAME LISTS CONFIG [CONFIG1], in hex. The list - means an uncore event.
constexpr std::string_view kPerfEvents = R"(
all_data_cache_accesses MN 729
all_dc_accesses KL 729
all_tlbs_flushed KL df78
all_tlbs_flushed M ff78
arith.div_active bcefkpxzBE 10003cd
arith.div_active admqwyAD 10009b0
arith.div_occupancy bcx 3cd
arith.div_uops bcx ccd
arith.divider_active jGH 1000114
arith.divider_active tuCJ 1000914
arith.divider_active amD 10009b0
arith.divider_uops rs 214
arith.fp_divider_active tuCJ 1000114
arith.fp_divider_active amD 10001b0
arith.fpdiv_active admqwyAD 10001b0
arith.fpdiv_active efkpxzBE 10002cd
arith.fpdiv_active bc 2cd
arith.fpdiv_occupancy ekxzBE 2cd
arith.fpdiv_uops bcekxzBE 8cd
arith.fpu_div_active ghi 114
arith.idiv_active bcekxzBE 10001cd
arith.idiv_active admqwyAD 10008b0
arith.idiv_occupancy bcekxzBE 1cd
arith.idiv_uops bcekxzBE 4cd
arith.int_divider_active amD 10008b0
ase_inst_spec STUV 8005
ase_scalar_spec X d210
ase_spec QRSTUVWX 74
ase_sve_int16_spec TUV 80e7
ase_sve_int32_spec TUV 80eb
ase_sve_int64_spec TUV 80ef
ase_sve_int8_spec TUV 80e3
ase_vector_spec X d211
assists.any amqyD 1bc1
assists.any dwA 1fc1
assists.any tuCJ 7c1
assists.fp admqtuwyACDJ 2c1
assists.hardware adqwyA 4c1
assists.page_fault admqwyAD 8c1
assists.sse_avx_mix admqwyAD 10c1
avx_insts.all rs 7c6
baclears.all novF 1e6
baclears.any admqwyAD 160
baclears.any bcefjklptuxzBCEGHIJ 1e6
baclears.any ghirs 1fe6
baclears.cond eklnovxBFI 10e6
baclears.indirect eklxBI 2e6
baclears.return eklnovxBFI 8e6
baclears.uncond eklxBI 4e6
be_stalls.scoreboard dwA 2a2
biu_ext_mem_req Q c1
biu_ext_mem_req_nc Q c2
bp_de_redirect KLMNO 91
bp_dyn_ind_pred KLMNO 8e
bp_early_redir P 91
bp_fe_redir.all P 9f
bp_fe_redir.ex_redir P 29f
bp_fe_redir.resync P 19f
bp_l1_btb_correct KLM 8a
bp_l1_tlb_fetch_hit K 94
bp_l1_tlb_fetch_hit LM ff94
bp_l1_tlb_fetch_hit.all NOP 794
bp_l1_tlb_fetch_hit.if1g LMNOP 494
bp_l1_tlb_fetch_hit.if2m LMNOP 294
bp_l1_tlb_fetch_hit.if4k LMNOP 194
bp_l1_tlb_miss_l2_hit KL 84
bp_l1_tlb_miss_l2_miss K 85
bp_l1_tlb_miss_l2_tlb_hit MNOP 84
bp_l1_tlb_miss_l2_tlb_miss LM ff85
bp_l1_tlb_miss_l2_tlb_miss.all NOP f85
bp_l1_tlb_miss_l2_tlb_miss.coalesced_4k MNOP 885
bp_l1_tlb_miss_l2_tlb_miss.if1g LMNOP 485
bp_l1_tlb_miss_l2_tlb_miss.if2m LMNOP 285
bp_l1_tlb_miss_l2_tlb_miss.if4k LMNOP 185
bp_l2_btb_correct KLMNO 8b
bp_pipe_correct P 8b
bp_redirects.all O 9f
bp_redirects.ex_redir O 29f
bp_redirects.resync O 19f
bp_snp_re_sync KLM 86
bp_tlb_rel KLM 99
bp_var_target_pred P 8e
bpu_branch_no_hit WX 115
bpu_btb_update WX 11c
bpu_conditional_branch_hit_btb WX 111
bpu_conditional_branch_hit_btb_and_mispredict WX 117
bpu_flush_mem_fault X 121
bpu_hit_btb WX 110
bpu_hit_btb_and_mispredict WX 116
bpu_hit_indirect_predictor WX 112
bpu_hit_rsb WX 113
bpu_hit_rsb_and_mispredict WX 119
bpu_indirect_branch_hit_btb_and_mispredict WX 118
bpu_miss_rsb_and_mispredict WX 11a
bpu_no_prediction_mispredict WX 11b
bpu_rsb_full_stall WX 11d
bpu_unconditional_branch_miss_btb WX 114
br_immed_mis_pred_retired UVX 8111
br_immed_pred_retired UVX 8110
br_immed_retired QUVWX d
br_immed_spec QRSTUWX 78
br_immed_taken_retired VX 8108
br_ind_mis_pred_retired UVX 8113
br_ind_pred_retired UVX 8112
br_ind_retired UVX 811d
br_indirect_spec QRSTUWX 7a
br_indnr_mis_pred_retired UVX 8117
br_indnr_pred_retired UVX 8116
br_indnr_taken_retired UVX 810c
br_inst_exec.all_branches ghirs ff88
br_inst_exec.all_conditional ghirs c188
br_inst_exec.all_direct_jmp ghirs c288
br_inst_exec.all_direct_near_call ghirs d088
br_inst_exec.all_indirect_jump_non_call_ret ghirs c488
br_inst_exec.all_indirect_near_return ghirs c888
br_inst_exec.nontaken_conditional ghirs 4188
br_inst_exec.taken_conditional ghirs 8188
br_inst_exec.taken_direct_jump ghirs 8288
br_inst_exec.taken_direct_near_call ghirs 9088
br_inst_exec.taken_indirect_jump_non_call_ret ghirs 8488
br_inst_exec.taken_indirect_near_call ghirs a088
br_inst_exec.taken_indirect_near_return ghirs 8888
br_inst_retired.all_branches abcdefghijklmnopqrstuvwxyzABCDEFGHIJ c4
br_inst_retired.all_branches_pebs ghijrsGH 4c4
br_inst_retired.all_near_ind kB 50c4
br_inst_retired.all_near_ind_or_ret kB 58c4
br_inst_retired.all_taken_branches noF 80c4
br_inst_retired.call bclnovFI f9c4
br_inst_retired.cond dw 100000011c4
br_inst_retired.cond amqtuyCDJ 11c4
br_inst_retired.cond jGH 1c4
br_inst_retired.cond kAB 7c4
br_inst_retired.cond bcefpxzE 7ec4
br_inst_retired.cond_ntaken adjmqtuwyCDGHJ 10c4
br_inst_retired.cond_ntaken kAB 4c4
br_inst_retired.cond_ntaken ex 7fc4
br_inst_retired.cond_taken dw 100000001c4
br_inst_retired.cond_taken amqtuyCDJ 1c4
br_inst_retired.cond_taken kAB 3c4
br_inst_retired.cond_taken bcefpxzE fec4
br_inst_retired.cond_taken_bwd dkwAB 1c4
br_inst_retired.cond_taken_fwd dw 100000002c4
br_inst_retired.cond_taken_fwd kAB 2c4
br_inst_retired.conditional ghijrsGH 1c4
br_inst_retired.far_branch adghijmqrstuwyCDGHJ 40c4
br_inst_retired.far_branch bceflnopvxzEFI bfc4
br_inst_retired.far_branch A c4
br_inst_retired.ind_call bcflnopvzEFI fbc4
br_inst_retired.indirect A 50c4
br_inst_retired.indirect admqtuwyCDJ 80c4
br_inst_retired.indirect bcefpxzE ebc4
br_inst_retired.indirect_call bcefpxzE fbc4
br_inst_retired.indirect_jmp bcefpxzE efc4
br_inst_retired.jcc bclnovFI 7ec4
br_inst_retired.near_call adghijmqrstuwyCDGHJ 2c4
br_inst_retired.near_call kAB 30c4
br_inst_retired.near_call bcefpxzE f9c4
br_inst_retired.near_call_r3 ghirs 2c4
br_inst_retired.near_dir_call kB 20c4
br_inst_retired.near_dir_jmp kB 80c4
br_inst_retired.near_direct_call kAB 20c4
br_inst_retired.near_direct_jmp kAB 80c4
br_inst_retired.near_ind_call kAB 10c4
br_inst_retired.near_ind_jmp kAB 40c4
br_inst_retired.near_indirect kAB 50c4
br_inst_retired.near_indirect_call kAB 10c4
br_inst_retired.near_indirect_jmp kAB 40c4
br_inst_retired.near_indirect_or_return kB 58c4
br_inst_retired.near_jmp kAB c0c4
br_inst_retired.near_rel_call A 20c4
br_inst_retired.near_rel_jmp A 80c4
br_inst_retired.near_ret kB 8c4
br_inst_retired.near_return adghijkmqrstuwyABCDGHJ 8c4
br_inst_retired.near_return bcefpxzE f7c4
br_inst_retired.near_taken adghijmqrstuwyCDGHJ 20c4
br_inst_retired.near_taken bcefpxzE c0c4
br_inst_retired.near_taken kAB fbc4
br_inst_retired.non_return_ind bclnovFI ebc4
br_inst_retired.not_taken ghijrsGH 10c4
br_inst_retired.rel_call bceflnopvxzEFI fdc4
br_inst_retired.rel_jmp bcefpxzE dfc4
br_inst_retired.return bclnovFI f7c4
br_inst_retired.taken bcefzE 80c4
br_inst_retired.taken_jcc bclnovFI fec4
br_mis_pred QRSTUVWX 10
br_mis_pred_retired QRSTUVWX 22
br_misp_exec.all_branches ghijrsGH ff89
br_misp_exec.all_conditional ghirs c189
br_misp_exec.all_indirect_jump_non_call_ret ghirs c489
br_misp_exec.indirect ghijrsGH e489
br_misp_exec.nontaken_conditional ghirs 4189
br_misp_exec.taken_conditional ghirs 8189
br_misp_exec.taken_indirect_jump_non_call_ret ghirs 8489
br_misp_exec.taken_indirect_near_call ghirs a089
br_misp_exec.taken_return_near ghirs 8889
br_misp_retired.all_branches abcdefghijklmnopqrstuvwxyzABCDEFGHIJ c5
br_misp_retired.all_branches_cost dqwy 44c5
br_misp_retired.all_branches_cost A c5
br_misp_retired.all_branches_pebs ghijrsGH 4c5
br_misp_retired.all_branches_tpebs A c5
br_misp_retired.all_near_ind kB 50c5
br_misp_retired.call v f9c5
br_misp_retired.cond dw 100000011c5
br_misp_retired.cond amqtuyCDJ 11c5
br_misp_retired.cond A 7c5
br_misp_retired.cond bcefpxzE 7ec5
br_misp_retired.cond_cost dw 100000051c5
br_misp_retired.cond_cost qy 51c5
br_misp_retired.cond_cost A 8000000007c5
br_misp_retired.cond_ntaken admqtuwyCDJ 10c5
br_misp_retired.cond_ntaken kAB 4c5
br_misp_retired.cond_ntaken ex 7fc5
br_misp_retired.cond_ntaken_cost dqwy 50c5
br_misp_retired.cond_ntaken_cost A 8000000004c5
br_misp_retired.cond_ntaken_tpebs A 8000000004c5
br_misp_retired.cond_taken dw 100000001c5
br_misp_retired.cond_taken amqtuyCDJ 1c5
br_misp_retired.cond_taken kAB 3c5
br_misp_retired.cond_taken bcefpxzE fec5
br_misp_retired.cond_taken_bwd dwA 1c5
br_misp_retired.cond_taken_bwd_cost dwA 8000000001c5
br_misp_retired.cond_taken_bwd_tpebs A 8000000001c5
br_misp_retired.cond_taken_cost dw 100000041c5
br_misp_retired.cond_taken_cost qy 41c5
br_misp_retired.cond_taken_cost A 8000000003c5
br_misp_retired.cond_taken_fwd A 2c5
br_misp_retired.cond_taken_fwd dw c5
br_misp_retired.cond_taken_fwd_cost dwA 8000000002c5
br_misp_retired.cond_taken_fwd_tpebs A 8000000002c5
br_misp_retired.cond_taken_tpebs A 8000000003c5
br_misp_retired.cond_tpebs A 8000000007c5
br_misp_retired.conditional ghijrsGH 1c5
br_misp_retired.far_branch v bfc5
br_misp_retired.ind_call bclnovFI fbc5
br_misp_retired.indirect A 50c5
br_misp_retired.indirect admqtuwyCDJ 80c5
br_misp_retired.indirect bcefpxzE ebc5
br_misp_retired.indirect_call A 10c5
br_misp_retired.indirect_call admqtuwyCDJ 2c5
br_misp_retired.indirect_call bcefpxzE fbc5
br_misp_retired.indirect_call_cost dqwy 42c5
br_misp_retired.indirect_call_cost A 8000000010c5
br_misp_retired.indirect_cost A 8000000050c5
br_misp_retired.indirect_cost dqwy c0c5
br_misp_retired.indirect_jmp A 40c5
br_misp_retired.indirect_jmp bcefpxzE efc5
br_misp_retired.indirect_jmp_cost A 8000000040c5
br_misp_retired.jcc bclnovFI 7ec5
br_misp_retired.near_call jGH 2c5
br_misp_retired.near_indirect kAB 50c5
br_misp_retired.near_indirect_call A 10c5
br_misp_retired.near_indirect_call_tpebs A 8000000010c5
br_misp_retired.near_indirect_jmp A 40c5
br_misp_retired.near_indirect_jmp_tpebs A 8000000040c5
br_misp_retired.near_indirect_tpebs A 8000000050c5
br_misp_retired.near_return A 8c5
br_misp_retired.near_return_tpebs A 8000000008c5
br_misp_retired.near_taken adghijmqrstuwyCDGHJ 20c5
br_misp_retired.near_taken bcefpxzE 80c5
br_misp_retired.near_taken A fbc5
br_misp_retired.near_taken_cost dqwy 60c5
br_misp_retired.near_taken_cost A 80000000fbc5
br_misp_retired.near_taken_tpebs A 80000000fbc5
br_misp_retired.non_return_ind bclnovFI ebc5
br_misp_retired.rel_call v fdc5
br_misp_retired.ret adghijmqtuwyACDHJ 8c5
br_misp_retired.ret_cost dqwy 48c5
br_misp_retired.ret_cost A 8000000008c5
br_misp_retired.return bceflnopvxzEFI f7c5
br_misp_retired.taken_jcc bclnovFI fec5
br_pred QRSTUVWX 12
br_pred_retired UVX 811c
br_retired QRSTUVWX 21
br_return_mis_pred_retired UVX 8115
br_return_pred_retired UVX 8114
br_return_retired QUVWX e
br_return_spec QRSTUWX 79
br_skip_mis_pred_retired UX 811b
br_skip_pred_retired UX 811a
br_skip_retired X 8107
br_taken_mis_pred_retired UX 8119
br_taken_pred_retired UX 8118
brb_filtrate UX 811f
breakpoint_match WX d501
btclear.any bcelxI e8
bus_access QRSTUVWX 19
bus_access_normal W 64
bus_access_not_shared W 63
bus_access_periph W 65
bus_access_rd QRSTUVWX 60
bus_access_shared W 62
bus_access_wr QRSTUVWX 61
bus_cycles QRSTUVWX 1d
bus_lock.all lI 40063
bus_lock.block_cycles lI 263
bus_lock.blocked_cycles ex 163
bus_lock.cycles_other_block lI 263
bus_lock.cycles_self_block lI 163
bus_lock.lock_cycles lI 163
bus_lock.lock_cycles ex 263
bus_lock.non_split_locks ex 463
bus_lock.self_locks lI 40063
bus_lock.split_locks ex 863
c0_stalls.load_dram_hit lI 434
c0_stalls.load_l2_hit lI 134
c0_stalls.load_llc_hit lI 234
cas_far_spec V 8173
cas_near_pass V 8171
cas_near_spec V 8172
cid_write_retired QRSTUVWX b
cnt_cycles STUVWX 4004
core_power.license_1 a 228
core_power.license_2 a 428
core_power.license_3 a 828
core_power.lvl0_turbo_license jtuCHJ 728
core_power.lvl1_turbo_license jtuCHJ 1828
core_power.lvl2_turbo_license jtuCHJ 2028
core_power.throttle jH 4028
core_reject_l2q.all novF 31
core_reject_l2q.any eklxzBEI 31
core_snoop_response.i_fwd_fe mD 2027
core_snoop_response.i_fwd_fe u 20ef
core_snoop_response.i_fwd_m mD 1027
core_snoop_response.i_fwd_m u 10ef
core_snoop_response.i_hit_fse mD 227
core_snoop_response.i_hit_fse u 2ef
core_snoop_response.miss mD 127
core_snoop_response.miss u 1ef
core_snoop_response.rsp_ifwdfe jH 20ef
core_snoop_response.rsp_ifwdm jH 10ef
core_snoop_response.rsp_ihitfse jH 2ef
core_snoop_response.rsp_ihiti jH 1ef
core_snoop_response.rsp_sfwdfe jH 40ef
core_snoop_response.rsp_sfwdm jH 8ef
core_snoop_response.rsp_shitfse jH 4ef
core_snoop_response.s_fwd_fe mD 4027
core_snoop_response.s_fwd_fe u 40ef
core_snoop_response.s_fwd_m mD 827
core_snoop_response.s_fwd_m u 8ef
core_snoop_response.s_hit_fse mD 427
core_snoop_response.s_hit_fse u 4ef
cpl_cycles.ring0 ghirs 15c
cpl_cycles.ring0_trans ghirs 104015c
cpl_cycles.ring123 ghirs 25c
cpu_clk_thread_unhalted.one_thread_active ghijrsGH 23c
cpu_clk_thread_unhalted.ref_xclk ghijrsGH 13c
cpu_clk_thread_unhalted.ref_xclk_any ghijrsGH 20013c
cpu_clk_unhalted.c01 admqwyAD 10ec
cpu_clk_unhalted.c02 admqwyAD 20ec
cpu_clk_unhalted.c0_wait admqwyAD 70ec
cpu_clk_unhalted.core bcdefklnopwxzABEFI 3c
cpu_clk_unhalted.core_p bcdefklnopwxzABEFI 3c
cpu_clk_unhalted.distributed amqtuyCDJ 2ec
cpu_clk_unhalted.one_thread_active aghijmqrstuyCDGHJ 23c
cpu_clk_unhalted.pause admqwyAD 40ec
cpu_clk_unhalted.pause_inst admqwyAD 10440ec
cpu_clk_unhalted.ref bclnovFI 300
cpu_clk_unhalted.ref_distributed amqtuyCDJ 83c
cpu_clk_unhalted.ref_tsc abcdefghijklmnopqrstuvwxyzABCDEFGHIJ 300
cpu_clk_unhalted.ref_tsc_p abcdefklmpqwxyzABDEI 13c
cpu_clk_unhalted.ref_xclk ghijrstuCGHJ 13c
cpu_clk_unhalted.ref_xclk_any ghijrsGH 20013c
cpu_clk_unhalted.ring0_trans jGH 104003c
cpu_clk_unhalted.thread abcdefghijkmpqrstuvwxyzABCDEGHJ 3c
cpu_clk_unhalted.thread_any ghijrsGH 20003c
cpu_clk_unhalted.thread_p abcdefghijkmpqrstuvwxyzABCDEGHJ 3c
cpu_clk_unhalted.thread_p_any ghijrsGH 20003c
cpu_cycles QRSTUVWX 11
crypto_spec QRSTUVWX 77
csdb_spec X 7f
cti_trigout4 TV 4018
cti_trigout5 TV 4019
cti_trigout6 TV 401a
cti_trigout7 TV 401b
cycle_activity.cycles_l1d_miss aghijmqtuyCDGHJ 80008a3
cycle_activity.cycles_l1d_pending ghirs 80008a3
cycle_activity.cycles_l2_miss aghijmqtuyCDGHJ 10001a3
cycle_activity.cycles_l2_pending ghirs 10001a3
cycle_activity.cycles_l3_miss jqtyCGH 20002a3
cycle_activity.cycles_ldm_pending ghirs 20002a3
cycle_activity.cycles_mem_any adjmqtuwyACDGHJ 100010a3
cycle_activity.cycles_mem_any ghi 20002a3
cycle_activity.cycles_no_execute ghirs 40004a3
cycle_activity.stalls_l1d_miss aghijmqtuyCDGHJ c000ca3
cycle_activity.stalls_l1d_pending ghirs c000ca3
cycle_activity.stalls_l2_miss aghijmqtuyCDGHJ 50005a3
cycle_activity.stalls_l2_pending ghirs 50005a3
cycle_activity.stalls_l3_miss ajmqtuyCDGHJ 60006a3
cycle_activity.stalls_ldm_pending ghirs 60006a3
cycle_activity.stalls_mem_any jtuCGHJ 140014a3
cycle_activity.stalls_mem_any ghi 60006a3
cycle_activity.stalls_total adghijmqtuwyACDGHJ 40004a3
cycles_div_busy.all vF 1cd
cycles_div_busy.all no cd
cycles_div_busy.any lI cd
cycles_div_busy.fpdiv lnoI 2cd
cycles_div_busy.idiv lnoI 1cd
de_additional_resource_stalls.dispatch_stalls OP 1000030a2
de_dis_cops_from_decoder.disp_op_type.any_fp_dispatch M 4ab
de_dis_cops_from_decoder.disp_op_type.any_integer_dispatch M 8ab
de_dis_dispatch_token_stalls0.agsq_token_stall L 10af
de_dis_dispatch_token_stalls0.agsq_token_stall K 20af
de_dis_dispatch_token_stalls0.alsq1_token_stall KL 1af
de_dis_dispatch_token_stalls0.alsq2_token_stall KL 2af
de_dis_dispatch_token_stalls0.alsq3_0_token_stall L 4af
de_dis_dispatch_token_stalls0.alsq3_0_token_stall K 8af
de_dis_dispatch_token_stalls0.alsq3_token_stall K 4af
de_dis_dispatch_token_stalls0.alu_token_stall K 10af
de_dis_dispatch_token_stalls0.alu_token_stall L 8af
de_dis_dispatch_token_stalls0.retire_token_stall L 20af
de_dis_dispatch_token_stalls0.retire_token_stall K 40af
de_dis_dispatch_token_stalls0.sc_agu_dispatch_stall L 40af
de_dis_dispatch_token_stalls1.fp_flush_recovery_stall MN 80ae
de_dis_dispatch_token_stalls1.fp_misc_rsrc_stall L 80ae
de_dis_dispatch_token_stalls1.fp_reg_file_rsrc_stall LMN 20ae
de_dis_dispatch_token_stalls1.fp_sch_rsrc_stall LMN 40ae
de_dis_dispatch_token_stalls1.int_phy_reg_file_rsrc_stall MN 1ae
de_dis_dispatch_token_stalls1.int_phy_reg_file_token_stall L 1ae
de_dis_dispatch_token_stalls1.int_sched_misc_token_stall LM 8ae
de_dis_dispatch_token_stalls1.load_queue_rsrc_stall MN 2ae
de_dis_dispatch_token_stalls1.load_queue_token_stall L 2ae
de_dis_dispatch_token_stalls1.store_queue_rsrc_stall MN 4ae
de_dis_dispatch_token_stalls1.store_queue_token_stall L 4ae
de_dis_dispatch_token_stalls1.taken_branch_buffer_rsrc_stall L 10ae
de_dis_dispatch_token_stalls1.taken_brnch_buffer_rsrc MN 10ae
de_dis_dispatch_token_stalls2.agsq_token_stall M 10af
de_dis_dispatch_token_stalls2.int_sch0_token_stall MN 1af
de_dis_dispatch_token_stalls2.int_sch1_token_stall MN 2af
de_dis_dispatch_token_stalls2.int_sch2_token_stall MN 4af
de_dis_dispatch_token_stalls2.int_sch3_token_stall MN 8af
de_dis_dispatch_token_stalls2.retire_token_stall MN 20af
de_dis_ops_from_decoder.any_fp P 4ab
de_dis_ops_from_decoder.any_fp_dispatch NO 4ab
de_dis_ops_from_decoder.any_int P 8ab
de_dis_ops_from_decoder.any_integer_dispatch O 8ab
de_dis_ops_from_decoder.disp_op_type.any_integer_dispatch N 8ab
de_dis_uop_queue_empty_di0 LM a9
de_dis_uops_from_decoder L ffaa
de_dis_uops_from_decoder.decoder_dispatched L 1aa
de_dis_uops_from_decoder.opcache_dispatched L 2aa
de_disp_stall_cycles_dynamic_tokens_part1.int_phy_reg_file_rsrc_stall P 1ae
de_dispatch_stall_cycle_dynamic_tokens_part1.fp_sch_rsrc_stall OP 40ae
de_dispatch_stall_cycle_dynamic_tokens_part1.int_phy_reg_file_rsrc_stall O 1ae
de_dispatch_stall_cycle_dynamic_tokens_part1.load_queue_rsrc_stall OP 2ae
de_dispatch_stall_cycle_dynamic_tokens_part1.store_queue_rsrc_stall OP 4ae
de_dispatch_stall_cycle_dynamic_tokens_part1.taken_brnch_buffer_rsrc OP 10ae
de_dispatch_stall_cycle_dynamic_tokens_part2.ag_tokens O 2af
de_dispatch_stall_cycle_dynamic_tokens_part2.al_tokens O 1af
de_dispatch_stall_cycle_dynamic_tokens_part2.all P bfaf
de_dispatch_stall_cycle_dynamic_tokens_part2.ex_flush_recovery O 4af
de_dispatch_stall_cycle_dynamic_tokens_part2.int_sq0 P 1af
de_dispatch_stall_cycle_dynamic_tokens_part2.int_sq1 P 2af
de_dispatch_stall_cycle_dynamic_tokens_part2.int_sq2 P 4af
de_dispatch_stall_cycle_dynamic_tokens_part2.int_sq3 P 8af
de_dispatch_stall_cycle_dynamic_tokens_part2.int_sq4 P 10af
de_dispatch_stall_cycle_dynamic_tokens_part2.int_sq5 P 20af
de_dispatch_stall_cycle_dynamic_tokens_part2.ret_q P 80af
de_dispatch_stall_cycle_dynamic_tokens_part2.retq O 20af
de_no_dispatch_per_slot.backend_stalls NOP 100001ea0
de_no_dispatch_per_slot.no_ops_from_frontend NOP 1000001a0
de_no_dispatch_per_slot.smt_contention NOP 1000060a0
de_op_queue_empty NOP a9
de_src_op_disp.all NOP 7aa
de_src_op_disp.decoder N 1aa
de_src_op_disp.loop_buffer N 4aa
de_src_op_disp.op_cache NOP 2aa
de_src_op_disp.x86_decoder OP 1aa
decode.lcp adjmqtuwyACDGHJ 187
decode.ms_busy admqwyAD 287
decode_restriction.predecode_wrong elnoxFI 1e9
dependent_loads.any dwA 702
dispatch_stall_iq_ls U 15e
dispatch_stall_iq_mx U 15d
dispatch_stall_iq_sx U 15c
dispatch_stall_iq_vx U 15f
dispatch_stall_mcq U 160
dl1.dirty_eviction eflnpxzEI 151
dl1.replacement o 151
dmb_spec RSTUVWX 7e
dp_spec QRSTUVWX 73
dpu_br_cond_mis Q ea
dpu_br_cond_retired Q e8
dpu_br_ind_mis Q e9
dpu_mem_err_dcu Q ec
dpu_mem_err_ifu Q eb
dpu_mem_err_tlb Q ed
dram_channel_data_controller_0 - 0
dram_channel_data_controller_1 - 0
dram_channel_data_controller_2 - 0
dram_channel_data_controller_3 - 0
dram_channel_data_controller_4 - 0
dram_channel_data_controller_5 - 0
dram_channel_data_controller_6 - 0
dram_channel_data_controller_7 - 0
dsb2mite_switches.count tuCJ 10402ab
dsb2mite_switches.count jGH 1ab
dsb2mite_switches.penalty_cycles admqwyAD 261
dsb2mite_switches.penalty_cycles ghijrstuCGHJ 2ab
dsb_spec RSTUVWX 7d
dtlb_hwupd UV 8134
dtlb_load_misses.miss_caused_walk ekxB 108
dtlb_load_misses.miss_causes_a_walk ghijrsGH 108
dtlb_load_misses.pde_cache_miss elrsxI 8008
dtlb_load_misses.stlb_hit efjklptuxzBCEGHIJ 2008
dtlb_load_misses.stlb_hit amqyD 2012
dtlb_load_misses.stlb_hit dwA 30000002012
dtlb_load_misses.stlb_hit ghirs 6008
dtlb_load_misses.stlb_hit_2m ghirs 4008
dtlb_load_misses.stlb_hit_4k ghirs 2008
dtlb_load_misses.walk_active jtuCGHJ 1001008
dtlb_load_misses.walk_active admqwyAD 1001012
dtlb_load_misses.walk_completed bcefghijklprstuxzBCEGHIJ e08
dtlb_load_misses.walk_completed admqwyAD e12
dtlb_load_misses.walk_completed_1g ghijlrstuCGHIJ 808
dtlb_load_misses.walk_completed_1g admqwyAD 812
dtlb_load_misses.walk_completed_1gb o 808
dtlb_load_misses.walk_completed_2m_4m efghijloprstuxzCEGHIJ 408
dtlb_load_misses.walk_completed_2m_4m admqwyAD 412
dtlb_load_misses.walk_completed_4k efghijkloprstuxzBCEGHIJ 208
dtlb_load_misses.walk_completed_4k admqwyAD 212
dtlb_load_misses.walk_duration ghirs 1008
dtlb_load_misses.walk_pending efjloptuxzCEGHIJ 1008
dtlb_load_misses.walk_pending admqwyAD 1012
dtlb_step UV 8136
dtlb_store_misses.miss_caused_walk ekxB 149
dtlb_store_misses.miss_causes_a_walk ghijrsGH 149
dtlb_store_misses.pde_cache_miss elrsxI 8049
dtlb_store_misses.stlb_hit amqyD 2013
dtlb_store_misses.stlb_hit efjklptuxzBCEGHIJ 2049
dtlb_store_misses.stlb_hit dwA 30000002013
dtlb_store_misses.stlb_hit ghirs 6049
dtlb_store_misses.stlb_hit_2m ghirs 4049
dtlb_store_misses.stlb_hit_4k ghirs 2049
dtlb_store_misses.walk_active admqwyAD 1001013
dtlb_store_misses.walk_active jtuCGHJ 1001049
dtlb_store_misses.walk_completed admqwyAD e13
dtlb_store_misses.walk_completed bcefghijklprstuxzBCEGHIJ e49
dtlb_store_misses.walk_completed_1g admqwyAD 813
dtlb_store_misses.walk_completed_1g ghijlrstuCGHIJ 849
dtlb_store_misses.walk_completed_1gb o 849
dtlb_store_misses.walk_completed_2m_4m admqwyAD 413
dtlb_store_misses.walk_completed_2m_4m efghijloprstuxzCEGHIJ 449
dtlb_store_misses.walk_completed_4k admqwyAD 213
dtlb_store_misses.walk_completed_4k efghijkloprstuxzBCEGHIJ 249
dtlb_store_misses.walk_duration ghirs 1049
dtlb_store_misses.walk_pending admqwyAD 1013
dtlb_store_misses.walk_pending efjloptuxzCEGHIJ 1049
dtlb_walk QRSTUVWX 34
dtlb_walk_large UV 8138
dtlb_walk_percyc UV 8128
dtlb_walk_prfm U 813e
dtlb_walk_rw U 813c
dtlb_walk_small UV 813a
dynamic_prefetch_throttler.level0_soc ex 132
dynamic_prefetch_throttler.level1_soc ex 232
dynamic_prefetch_throttler.level2_soc ex 432
dynamic_prefetch_throttler.level3_soc ex 832
dynamic_prefetch_throttler.level4_soc ex 1032
ept.epde_hit lI 14f
ept.epde_miss lI 24f
ept.epdpe_hit lI 44f
ept.epdpe_miss lI 84f
ept.walk_cycles ghirs 104f
ept.walk_pending jloGHI 104f
ex_div_busy KLMNOP d3
ex_div_count KLMNOP d4
ex_mprof_ibs_ops.filtered P 2000008c0
ex_mprof_ibs_ops.rollovers P 2000004c0
ex_mprof_ibs_ops.tagged P 2000001c0
ex_mprof_ibs_ops.tagged_ret P 2000002c0
ex_mprof_ibs_ops.valid P 2000010c0
ex_no_retire.all NO 1bd6
ex_no_retire.empty NOP 1d6
ex_no_retire.load_not_complete NOP a2d6
ex_no_retire.not_complete NOP 2d6
ex_no_retire.other NOP 8d6
ex_no_retire.thread_not_selected NOP 10d6
ex_ret_brn KLMNOP c2
ex_ret_brn_cond P d1
ex_ret_brn_cond_misp P 1000000c7
ex_ret_brn_far KLMNOP c6
ex_ret_brn_ind P cc
ex_ret_brn_ind_misp KLMNOP ca
ex_ret_brn_misp KLMNOP c3
ex_ret_brn_resync KLM c7
ex_ret_brn_tkn KLMNOP c4
ex_ret_brn_tkn_misp KLMNOP c5
ex_ret_brn_uncond P 1000000c9
ex_ret_brn_uncond_ind_near_misp P 1000000c8
ex_ret_cond KLMNO d1
ex_ret_cond_misp L d2
ex_ret_cops KL c1
ex_ret_fus_brnch_inst KL 1000000d0
ex_ret_fused_instr MNOP 1000000d0
ex_ret_ind_brch_instr MNO cc
ex_ret_instr KLMNOP c0
ex_ret_mmx_fp_instr.mmx O 2cb
ex_ret_mmx_fp_instr.mmx_instr KLM 2cb
ex_ret_mmx_fp_instr.sse O 4cb
ex_ret_mmx_fp_instr.sse_instr KLM 4cb
ex_ret_mmx_fp_instr.x87 O 1cb
ex_ret_mmx_fp_instr.x87_instr KLM 1cb
ex_ret_msprd_brnch_instr_dir_msmtch MNO 1000000c7
ex_ret_near_ret KLMNOP c8
ex_ret_near_ret_mispred KLMNOP c9
ex_ret_ops MNOP c1
ex_ret_ucode_instr NOP 1000000c1
ex_ret_ucode_ops NOP 1000000c2
ex_ret_uncond_brnch_instr NO 1000000c9
ex_ret_uncond_brnch_instr_mispred NO 1000000c8
ex_tagged_ibs_ops.filtered P 1000008cf
ex_tagged_ibs_ops.ibs_count_rollover KLMO 1000004cf
ex_tagged_ibs_ops.ibs_tagged_ops KLMNO 1000001cf
ex_tagged_ibs_ops.ibs_tagged_ops_ret KLMNO 1000002cf
ex_tagged_ibs_ops.rollovers P 1000004cf
ex_tagged_ibs_ops.tagged P 1000001cf
ex_tagged_ibs_ops.tagged_ret P 1000002cf
ex_tagged_ibs_ops.valid P 1000010cf
exc_dabort RSTUVWX 84
exc_fiq QRSTUVWX 87
exc_hvc RSTUVWX 8a
exc_irq QRSTUVWX 86
exc_pabort RSTUVWX 83
exc_return QRSTUVWX a
exc_smc RSTUVX 88
exc_svc RSTUVWX 82
exc_taken QRSTUVWX 9
exc_trap_dabort RSTUVWX 8c
exc_trap_fiq RSTUVWX 8f
exc_trap_irq RSTUVWX 8e
exc_trap_other RSTUVWX 8d
exc_trap_pabort RSTUVWX 8b
exc_undef RSTUVWX 81
exe.amx_busy mqD 2b7
exe_activity.1_ports_util adjmqtuwyACDGHJ 2a6
exe_activity.2_3_ports_util admqwyAD ca6
exe_activity.2_ports_util adjmqtuwyACDGHJ 4a6
exe_activity.3_ports_util adjmqtuwyACDGHJ 8a6
exe_activity.4_ports_util adjmqtuwyACDGHJ 10a6
exe_activity.bound_on_loads admqwyADJ 50021a6
exe_activity.bound_on_stores admqtuwyACDJ 20040a6
exe_activity.bound_on_stores jGH 40a6
exe_activity.exe_bound_0_ports jGH 1a6
exe_activity.exe_bound_0_ports admqwyADJ 80a6
fetch_stall.all F 3f86
fetch_stall.all no 86
fetch_stall.icache_fill_pending_cycles no 286
fetch_stall.icache_fill_pending_cycles vF 486
fetch_stall.itlb_fill_pending_cycles no 186
fetch_stall.itlb_fill_pending_cycles F 286
fp_arith_dispatched.port_0 amqyD 1b3
fp_arith_dispatched.port_1 amqyD 2b3
fp_arith_dispatched.port_5 amqyD 4b3
fp_arith_dispatched.v0 admqwyAD 1b3
fp_arith_dispatched.v1 admqwyAD 2b3
fp_arith_dispatched.v2 admqwyAD 4b3
fp_arith_dispatched.v3 dwA 8b3
fp_arith_inst_retired.128b_packed_double adghijmqtuwyCDGHJ 4c7
fp_arith_inst_retired.128b_packed_single adghijmqtuwyCDGHJ 8c7
fp_arith_inst_retired.256b_packed_double adghijmqtuwyCDGHJ 10c7
fp_arith_inst_retired.256b_packed_single adghijmqtuwyCDGHJ 20c7
fp_arith_inst_retired.4_flops adghijmqtuwyCDGHJ 18c7
fp_arith_inst_retired.512b_packed_double jmqtuCDHJ 40c7
fp_arith_inst_retired.512b_packed_single jmqtuCDHJ 80c7
fp_arith_inst_retired.8_flops jH 18c7
fp_arith_inst_retired.8_flops mqtuCDJ 60c7
fp_arith_inst_retired.double ghi 15c7
fp_arith_inst_retired.packed ghi 3cc7
fp_arith_inst_retired.scalar adghijmqtuwyCDGHJ 3c7
fp_arith_inst_retired.scalar_double adghijmqtuwyCDGHJ 1c7
fp_arith_inst_retired.scalar_single adghijmqtuwyCDGHJ 2c7
fp_arith_inst_retired.single ghi 2ac7
fp_arith_inst_retired.vector dw 3cc7
fp_arith_inst_retired.vector aghijmqtuyCDGHJ fcc7
fp_arith_inst_retired.vector_128b dw cc7
fp_arith_inst_retired.vector_256b dw 30c7
fp_arith_inst_retired2.128b_packed_half mqD 4cf
fp_arith_inst_retired2.128bit_packed_bf16 j 20cf
fp_arith_inst_retired2.256b_packed_half mqD 8cf
fp_arith_inst_retired2.256bit_packed_bf16 j 40cf
fp_arith_inst_retired2.512b_packed_half mqD 10cf
fp_arith_inst_retired2.512bit_packed_bf16 j 80cf
fp_arith_inst_retired2.complex_scalar_half mqD 2cf
fp_arith_inst_retired2.scalar mqD 3cf
fp_arith_inst_retired2.scalar_half mqD 1cf
fp_arith_inst_retired2.vector mqD 1ccf
fp_arith_ops_retired.128b_packed_double dwA 4c7
fp_arith_ops_retired.128b_packed_single dwA 8c7
fp_arith_ops_retired.256b_packed_double dwA 10c7
fp_arith_ops_retired.256b_packed_single dwA 20c7
fp_arith_ops_retired.4_flops dwA 18c7
fp_arith_ops_retired.scalar dwA 3c7
fp_arith_ops_retired.scalar_double dwA 1c7
fp_arith_ops_retired.scalar_single dwA 2c7
fp_arith_ops_retired.vector dwA 3cc7
fp_arith_ops_retired.vector_128b dwA cc7
fp_arith_ops_retired.vector_256b dwA 30c7
fp_assist.any ghijrsGH 1001eca
fp_assist.simd_input ghirs 10ca
fp_assist.simd_output ghirs 8ca
fp_assist.x87_input ghirs 4ca
fp_assist.x87_output ghirs 2ca
fp_disp_faults.all NOP f0e
fp_disp_faults.sse_avx_all NOP e0e
fp_disp_faults.x87_fill_fault LMNOP 10e
fp_disp_faults.xmm_fill_fault LMNOP 20e
fp_disp_faults.ymm_fill_fault LMNOP 40e
fp_disp_faults.ymm_spill_fault LMNOP 80e
fp_dp_spec TUV 801c
fp_fixed_ops_spec STUV 80c1
fp_flops_retired.all efkpxzBE 3c8
fp_flops_retired.dp fpzE 1c8
fp_flops_retired.fp32 efkpxzBE 2c8
fp_flops_retired.fp64 efkpxzBE 1c8
fp_flops_retired.sp fpzE 2c8
fp_hp_spec TUV 8014
fp_inst_retired.128b_dp efkpxzBE 8c7
fp_inst_retired.128b_sp efkpxzBE 4c7
fp_inst_retired.256b_dp efkpxzBE 20c7
fp_inst_retired.256b_sp ekxB 10c7
fp_inst_retired.32b_sp efkpxzBE 1c7
fp_inst_retired.64b_dp efkpxzBE 2c7
fp_inst_retired.all ekxB 3fc7
fp_nsq_read_stalls.all P e13
fp_nsq_read_stalls.fp_prf P 213
fp_nsq_read_stalls.fp_sq P 813
fp_nsq_read_stalls.k_prf P 413
fp_num_mov_elim_scal_op.opt_potential KLM 404
fp_num_mov_elim_scal_op.optimized KLM 804
fp_num_mov_elim_scal_op.sse_mov_ops KLM 104
fp_num_mov_elim_scal_op.sse_mov_ops_elim KLM 204
fp_ops_ret_by_type.all P ff0a
fp_ops_ret_by_type.scalar_add P 10a
fp_ops_ret_by_type.scalar_all P f0a
fp_ops_ret_by_type.scalar_bfloat P c0a
fp_ops_ret_by_type.scalar_blend P 90a
fp_ops_ret_by_type.scalar_cmp P 70a
fp_ops_ret_by_type.scalar_cvt P 80a
fp_ops_ret_by_type.scalar_div P 50a
fp_ops_ret_by_type.scalar_logical P d0a
fp_ops_ret_by_type.scalar_mac P 40a
fp_ops_ret_by_type.scalar_move P a0a
fp_ops_ret_by_type.scalar_mul P 30a
fp_ops_ret_by_type.scalar_other P e0a
fp_ops_ret_by_type.scalar_shuffle P b0a
fp_ops_ret_by_type.scalar_sqrt P 60a
fp_ops_ret_by_type.scalar_sub P 20a
fp_ops_ret_by_type.vector_add P 100a
fp_ops_ret_by_type.vector_all P f00a
fp_ops_ret_by_type.vector_bfloat P c00a
fp_ops_ret_by_type.vector_blend P 900a
fp_ops_ret_by_type.vector_cmp P 700a
fp_ops_ret_by_type.vector_cvt P 800a
fp_ops_ret_by_type.vector_div P 500a
fp_ops_ret_by_type.vector_logical P d00a
fp_ops_ret_by_type.vector_mac P 400a
fp_ops_ret_by_type.vector_move P a00a
fp_ops_ret_by_type.vector_mul P 300a
fp_ops_ret_by_type.vector_other P e00a
fp_ops_ret_by_type.vector_shuffle P b00a
fp_ops_ret_by_type.vector_sqrt P 600a
fp_ops_ret_by_type.vector_sub P 200a
fp_ops_ret_by_width.all P 3f08
fp_ops_ret_by_width.mmx P 208
fp_ops_ret_by_width.pack_128 P 808
fp_ops_ret_by_width.pack_256 P 1008
fp_ops_ret_by_width.pack_512 P 2008
fp_ops_ret_by_width.scalar P 408
fp_ops_ret_by_width.x87 P 108
fp_ops_retired_by_type.all NO ff0a
fp_ops_retired_by_type.scalar_add NO 10a
fp_ops_retired_by_type.scalar_all NO f0a
fp_ops_retired_by_type.scalar_bfloat O c0a
fp_ops_retired_by_type.scalar_blend NO 90a
fp_ops_retired_by_type.scalar_cmp NO 70a
fp_ops_retired_by_type.scalar_cvt NO 80a
fp_ops_retired_by_type.scalar_div NO 50a
fp_ops_retired_by_type.scalar_logical O d0a
fp_ops_retired_by_type.scalar_mac NO 40a
fp_ops_retired_by_type.scalar_mov O a0a
fp_ops_retired_by_type.scalar_mul NO 30a
fp_ops_retired_by_type.scalar_other NO e0a
fp_ops_retired_by_type.scalar_shuffle O b0a
fp_ops_retired_by_type.scalar_sqrt NO 60a
fp_ops_retired_by_type.scalar_sub NO 20a
fp_ops_retired_by_type.vector_add NO 100a
fp_ops_retired_by_type.vector_all NO f00a
fp_ops_retired_by_type.vector_bfloat O c00a
fp_ops_retired_by_type.vector_blend NO 900a
fp_ops_retired_by_type.vector_cmp NO 700a
fp_ops_retired_by_type.vector_cvt NO 800a
fp_ops_retired_by_type.vector_div NO 500a
fp_ops_retired_by_type.vector_logical NO d00a
fp_ops_retired_by_type.vector_mac NO 400a
fp_ops_retired_by_type.vector_mov O a00a
fp_ops_retired_by_type.vector_mul NO 300a
fp_ops_retired_by_type.vector_other NO e00a
fp_ops_retired_by_type.vector_shuffle NO b00a
fp_ops_retired_by_type.vector_sqrt NO 600a
fp_ops_retired_by_type.vector_sub NO 200a
fp_ops_retired_by_width.all NO 3f08
fp_ops_retired_by_width.mmx_uops_retired NO 208
fp_ops_retired_by_width.pack_128_uops_retired NO 808
fp_ops_retired_by_width.pack_256_uops_retired NO 1008
fp_ops_retired_by_width.pack_512_uops_retired NO 2008
fp_ops_retired_by_width.scalar_uops_retired NO 408
fp_ops_retired_by_width.x87_uops_retired NO 108
fp_pack_512b_ops_ret.512b_all P ff0f
fp_pack_512b_ops_ret.fp512_add P 10f
fp_pack_512b_ops_ret.fp512_all P f0f
fp_pack_512b_ops_ret.fp512_bfloat P c0f
fp_pack_512b_ops_ret.fp512_blend P 90f
fp_pack_512b_ops_ret.fp512_cmp P 70f
fp_pack_512b_ops_ret.fp512_cvt P 80f
fp_pack_512b_ops_ret.fp512_div P 50f
fp_pack_512b_ops_ret.fp512_logical P d0f
fp_pack_512b_ops_ret.fp512_mac P 40f
fp_pack_512b_ops_ret.fp512_mov P a0f
fp_pack_512b_ops_ret.fp512_mul P 30f
fp_pack_512b_ops_ret.fp512_other P e0f
fp_pack_512b_ops_ret.fp512_shuffle P b0f
fp_pack_512b_ops_ret.fp512_sqrt P 60f
fp_pack_512b_ops_ret.fp512_sub P 20f
fp_pack_512b_ops_ret.int512_add P 100f
fp_pack_512b_ops_ret.int512_aes P 500f
fp_pack_512b_ops_ret.int512_all P f00f
fp_pack_512b_ops_ret.int512_cmp P 700f
fp_pack_512b_ops_ret.int512_cvt P 800f
fp_pack_512b_ops_ret.int512_logical P d00f
fp_pack_512b_ops_ret.int512_mac P 400f
fp_pack_512b_ops_ret.int512_mov P a00f
fp_pack_512b_ops_ret.int512_mul P 300f
fp_pack_512b_ops_ret.int512_other P e00f
fp_pack_512b_ops_ret.int512_sha P 600f
fp_pack_512b_ops_ret.int512_shift P 900f
fp_pack_512b_ops_ret.int512_shuffle P b00f
fp_pack_512b_ops_ret.int512_sub P 200f
fp_pack_512b_ops_ret.int512_vnni P c00f
fp_pack_int_ops_ret.int128_add P 10d
fp_pack_int_ops_ret.int128_aes P 50d
fp_pack_int_ops_ret.int128_all P f0d
fp_pack_int_ops_ret.int128_cmp P 70d
fp_pack_int_ops_ret.int128_cvt P 80d
fp_pack_int_ops_ret.int128_logical P d0d
fp_pack_int_ops_ret.int128_mac P 40d
fp_pack_int_ops_ret.int128_mov P a0d
fp_pack_int_ops_ret.int128_mul P 30d
fp_pack_int_ops_ret.int128_other P e0d
fp_pack_int_ops_ret.int128_sha P 60d
fp_pack_int_ops_ret.int128_shift P 90d
fp_pack_int_ops_ret.int128_shuffle P b0d
fp_pack_int_ops_ret.int128_sub P 20d
fp_pack_int_ops_ret.int128_vnni P c0d
fp_pack_int_ops_ret.int256_add P 100d
fp_pack_int_ops_ret.int256_aes P 500d
fp_pack_int_ops_ret.int256_all P f00d
fp_pack_int_ops_ret.int256_cmp P 700d
fp_pack_int_ops_ret.int256_cvt P 800d
fp_pack_int_ops_ret.int256_logical P d00d
fp_pack_int_ops_ret.int256_mac P 400d
fp_pack_int_ops_ret.int256_mov P a00d
fp_pack_int_ops_ret.int256_mul P 300d
fp_pack_int_ops_ret.int256_other P e00d
fp_pack_int_ops_ret.int256_sha P 600d
fp_pack_int_ops_ret.int256_shift P 900d
fp_pack_int_ops_ret.int256_shuffle P b00d
fp_pack_int_ops_ret.int256_sub P 200d
fp_pack_int_ops_ret.int256_vnni P c00d
fp_pack_int_ops_ret.int_all P ff0d
fp_pack_ops_ret.fp128_add P 10c
fp_pack_ops_ret.fp128_all P f0c
fp_pack_ops_ret.fp128_bfloat P c0c
fp_pack_ops_ret.fp128_blend P 90c
fp_pack_ops_ret.fp128_cmp P 70c
fp_pack_ops_ret.fp128_cvt P 80c
fp_pack_ops_ret.fp128_div P 50c
fp_pack_ops_ret.fp128_logical P d0c
fp_pack_ops_ret.fp128_mac P 40c
fp_pack_ops_ret.fp128_mov P a0c
fp_pack_ops_ret.fp128_mul P 30c
fp_pack_ops_ret.fp128_other P e0c
fp_pack_ops_ret.fp128_shuffle P b0c
fp_pack_ops_ret.fp128_sqrt P 60c
fp_pack_ops_ret.fp128_sub P 20c
fp_pack_ops_ret.fp256_add P 100c
fp_pack_ops_ret.fp256_all P f00c
fp_pack_ops_ret.fp256_bfloat P c00c
fp_pack_ops_ret.fp256_blend P 900c
fp_pack_ops_ret.fp256_cmp P 700c
fp_pack_ops_ret.fp256_cvt P 800c
fp_pack_ops_ret.fp256_div P 500c
fp_pack_ops_ret.fp256_logical P d00c
fp_pack_ops_ret.fp256_mac P 400c
fp_pack_ops_ret.fp256_mov P a00c
fp_pack_ops_ret.fp256_mul P 300c
fp_pack_ops_ret.fp256_other P e00c
fp_pack_ops_ret.fp256_shuffle P b00c
fp_pack_ops_ret.fp256_sqrt P 600c
fp_pack_ops_ret.fp256_sub P 200c
fp_pack_ops_ret.fp_all P ff0c
fp_pack_ops_retired.all NO ff0c
fp_pack_ops_retired.fp128_add NO 10c
fp_pack_ops_retired.fp128_all NO f0c
fp_pack_ops_retired.fp128_bfloat O c0c
fp_pack_ops_retired.fp128_blend NO 90c
fp_pack_ops_retired.fp128_cmp NO 70c
fp_pack_ops_retired.fp128_cvt NO 80c
fp_pack_ops_retired.fp128_div NO 50c
fp_pack_ops_retired.fp128_logical NO d0c
fp_pack_ops_retired.fp128_mac NO 40c
fp_pack_ops_retired.fp128_mov O a0c
fp_pack_ops_retired.fp128_mul NO 30c
fp_pack_ops_retired.fp128_other NO e0c
fp_pack_ops_retired.fp128_shuffle NO b0c
fp_pack_ops_retired.fp128_sqrt NO 60c
fp_pack_ops_retired.fp128_sub NO 20c
fp_pack_ops_retired.fp256_add NO 100c
fp_pack_ops_retired.fp256_all NO f00c
fp_pack_ops_retired.fp256_bfloat O c00c
fp_pack_ops_retired.fp256_blend NO 900c
fp_pack_ops_retired.fp256_cmp NO 700c
fp_pack_ops_retired.fp256_cvt NO 800c
fp_pack_ops_retired.fp256_div NO 500c
fp_pack_ops_retired.fp256_logical NO d00c
fp_pack_ops_retired.fp256_mac NO 400c
fp_pack_ops_retired.fp256_mov O a00c
fp_pack_ops_retired.fp256_mul NO 300c
fp_pack_ops_retired.fp256_other NO e00c
fp_pack_ops_retired.fp256_shuffle NO b00c
fp_pack_ops_retired.fp256_sqrt NO 600c
fp_pack_ops_retired.fp256_sub NO 200c
fp_ret_sse_avx_ops.add_sub_flops LMNOP 103
fp_ret_sse_avx_ops.all N 1f03
fp_ret_sse_avx_ops.all OP f03
fp_ret_sse_avx_ops.all KLM ff03
fp_ret_sse_avx_ops.bfloat16_flops OP 2003
fp_ret_sse_avx_ops.bfloat_mac_flops N 1003
fp_ret_sse_avx_ops.div_flops LMNOP 403
fp_ret_sse_avx_ops.dp_add_sub_flops K 1003
fp_ret_sse_avx_ops.dp_div_flops K 4003
fp_ret_sse_avx_ops.dp_mult_add_flops K 8003
fp_ret_sse_avx_ops.dp_mult_flops K 2003
fp_ret_sse_avx_ops.mac_flops LMNOP 803
fp_ret_sse_avx_ops.mult_flops LMNOP 203
fp_ret_sse_avx_ops.packed_double_flops OP a003
fp_ret_sse_avx_ops.packed_half_flops P a003
fp_ret_sse_avx_ops.packed_single_flops OP 6003
fp_ret_sse_avx_ops.scalar_double_flops OP 8003
fp_ret_sse_avx_ops.scalar_half_flops P a003
fp_ret_sse_avx_ops.scalar_single_flops OP 4003
fp_ret_sse_avx_ops.sp_add_sub_flops K 103
fp_ret_sse_avx_ops.sp_div_flops K 403
fp_ret_sse_avx_ops.sp_mult_add_flops K 803
fp_ret_sse_avx_ops.sp_mult_flops K 203
fp_ret_x87_fp_ops.add_sub_ops NOP 102
fp_ret_x87_fp_ops.all NOP 702
fp_ret_x87_fp_ops.div_sqrt_ops NOP 402
fp_ret_x87_fp_ops.mul_ops NOP 202
fp_retired_ser_ops.all N f05
fp_retired_ser_ops.sse_bot_ret K 105
fp_retired_ser_ops.sse_bot_ret LMN 805
fp_retired_ser_ops.sse_ctrl_ret K 205
fp_retired_ser_ops.sse_ctrl_ret LMN 405
fp_retired_ser_ops.x87_bot_ret LMN 205
fp_retired_ser_ops.x87_bot_ret K 405
fp_retired_ser_ops.x87_ctrl_ret LMN 105
fp_retired_ser_ops.x87_ctrl_ret K 805
fp_retx87_fp_ops.add_sub_ops K 102
fp_retx87_fp_ops.all K 702
fp_retx87_fp_ops.div_sqr_r_ops K 402
fp_retx87_fp_ops.mul_ops K 202
fp_scale_ops_spec STUV 80c0
fp_sched_empty K 1
fp_sp_spec TUV 8018
fp_sse_avx_ops_ret.all P ff0b
fp_sse_avx_ops_ret.mmx_add P 10b
fp_sse_avx_ops_ret.mmx_aes P 50b
fp_sse_avx_ops_ret.mmx_all P f0b
fp_sse_avx_ops_ret.mmx_cmp P 70b
fp_sse_avx_ops_ret.mmx_cvt P 80b
fp_sse_avx_ops_ret.mmx_logical P d0b
fp_sse_avx_ops_ret.mmx_mac P 40b
fp_sse_avx_ops_ret.mmx_mov P a0b
fp_sse_avx_ops_ret.mmx_mul P 30b
fp_sse_avx_ops_ret.mmx_other P e0b
fp_sse_avx_ops_ret.mmx_sha P 60b
fp_sse_avx_ops_ret.mmx_shift P 90b
fp_sse_avx_ops_ret.mmx_shuffle P b0b
fp_sse_avx_ops_ret.mmx_sub P 20b
fp_sse_avx_ops_ret.mmx_vnni P c0b
fp_sse_avx_ops_ret.sse_avx_add P 100b
fp_sse_avx_ops_ret.sse_avx_aes P 500b
fp_sse_avx_ops_ret.sse_avx_all P f00b
fp_sse_avx_ops_ret.sse_avx_cmp P 700b
fp_sse_avx_ops_ret.sse_avx_cvt P 800b
fp_sse_avx_ops_ret.sse_avx_logical P d00b
fp_sse_avx_ops_ret.sse_avx_mac P 400b
fp_sse_avx_ops_ret.sse_avx_mov P a00b
fp_sse_avx_ops_ret.sse_avx_mul P 300b
fp_sse_avx_ops_ret.sse_avx_other P e00b
fp_sse_avx_ops_ret.sse_avx_sha P 600b
fp_sse_avx_ops_ret.sse_avx_shift P 900b
fp_sse_avx_ops_ret.sse_avx_shuffle P b00b
fp_sse_avx_ops_ret.sse_avx_sub P 200b
fp_sse_avx_ops_ret.sse_avx_vnni P c00b
fp_vint_uops_executed.all ekxB 1fb2
fp_vint_uops_executed.all zE fb2
fp_vint_uops_executed.p0 ekxzBE 2b2
fp_vint_uops_executed.p1 ekxzBE 4b2
fp_vint_uops_executed.p2 ekxzBE 8b2
fp_vint_uops_executed.p3 ekxB 10b2
fp_vint_uops_executed.primary ekxB 1eb2
fp_vint_uops_executed.primary zE eb2
fp_vint_uops_executed.std efkpxzBE 1b2
fpu_pipe_assignment.dual K f000
fpu_pipe_assignment.dual0 K 1000
fpu_pipe_assignment.dual1 K 2000
fpu_pipe_assignment.dual2 K 4000
fpu_pipe_assignment.dual3 K 8000
fpu_pipe_assignment.total KLM f00
fpu_pipe_assignment.total0 KLM 100
fpu_pipe_assignment.total1 KLM 200
fpu_pipe_assignment.total2 KLM 400
fpu_pipe_assignment.total3 KLM 800
frontend_retired.all efkpxzE c6
frontend_retired.any_ant dqwyA 3c6 9
frontend_retired.any_dsb_miss ajmtuCDGHJ 1c6 1
frontend_retired.any_dsb_miss dqwyA 3c6 1
frontend_retired.branch_detect efkpxzE 2c6
frontend_retired.branch_resteer efkpxzE 40c6
frontend_retired.cisc efkpxzE 1c6
frontend_retired.decode efkpxzE 8c6
frontend_retired.dsb_miss ajmtuCDGHJ 1c6 11
frontend_retired.dsb_miss dqwyA 3c6 11
frontend_retired.icache efkpxzBE 20c6
frontend_retired.itlb_miss efkpxzBE 10c6
frontend_retired.itlb_miss ajmtuCDGHJ 1c6 14
frontend_retired.itlb_miss dqwyA 3c6 14
frontend_retired.l1i_miss ajmtuCDGHJ 1c6 12
frontend_retired.l1i_miss dqwyA 3c6 12
frontend_retired.l2_miss ajmtuCDGHJ 1c6 13
frontend_retired.l2_miss dqwyA 3c6 13
frontend_retired.late_swpf q 3c6 a
frontend_retired.latency_ge_1 jGH 1c6 400106
frontend_retired.latency_ge_1 tuCJ 1c6 500106
frontend_retired.latency_ge_1 amD 1c6 600106
frontend_retired.latency_ge_1 qy 3c6 600106
frontend_retired.latency_ge_128 jGH 1c6 408006
frontend_retired.latency_ge_128 tuCJ 1c6 508006
frontend_retired.latency_ge_128 amD 1c6 608006
frontend_retired.latency_ge_128 dqwyA 3c6 608006
frontend_retired.latency_ge_16 jGH 1c6 401006
frontend_retired.latency_ge_16 tuCJ 1c6 501006
frontend_retired.latency_ge_16 amD 1c6 601006
frontend_retired.latency_ge_16 dqwyA 3c6 601006
frontend_retired.latency_ge_2 jGH 1c6 400206
frontend_retired.latency_ge_2 tuCJ 1c6 500206
frontend_retired.latency_ge_2 amD 1c6 600206
frontend_retired.latency_ge_2 dqwyA 3c6 600206
frontend_retired.latency_ge_256 jGH 1c6 410006
frontend_retired.latency_ge_256 tuCJ 1c6 510006
frontend_retired.latency_ge_256 amD 1c6 610006
frontend_retired.latency_ge_256 dqwyA 3c6 610006
frontend_retired.latency_ge_2_bubbles_ge_1 ajmtuCDGHJ 1c6 100206
frontend_retired.latency_ge_2_bubbles_ge_1 dqwyA 3c6 100206
frontend_retired.latency_ge_2_bubbles_ge_2 jGH 1c6 200206
frontend_retired.latency_ge_2_bubbles_ge_3 jGH 1c6 300206
frontend_retired.latency_ge_32 jGH 1c6 402006
frontend_retired.latency_ge_32 tuCJ 1c6 502006
frontend_retired.latency_ge_32 amD 1c6 602006
frontend_retired.latency_ge_32 dqwyA 3c6 602006
frontend_retired.latency_ge_4 jGH 1c6 400406
frontend_retired.latency_ge_4 tuCJ 1c6 500406
frontend_retired.latency_ge_4 amD 1c6 600406
frontend_retired.latency_ge_4 dqwyA 3c6 600406
frontend_retired.latency_ge_512 jGH 1c6 420006
frontend_retired.latency_ge_512 tuCJ 1c6 520006
frontend_retired.latency_ge_512 amD 1c6 620006
frontend_retired.latency_ge_512 dqwyA 3c6 620006
frontend_retired.latency_ge_64 jGH 1c6 404006
frontend_retired.latency_ge_64 tuCJ 1c6 504006
frontend_retired.latency_ge_64 amD 1c6 604006
frontend_retired.latency_ge_64 dqwyA 3c6 604006
frontend_retired.latency_ge_8 jGH 1c6 400806
frontend_retired.latency_ge_8 tuCJ 1c6 500806
frontend_retired.latency_ge_8 amD 1c6 600806
frontend_retired.latency_ge_8 dqwyA 3c6 600806
frontend_retired.misp_ant dqwyA 2c6 9
frontend_retired.ms_flows amD 1c6 8
frontend_retired.ms_flows dqwyA 3c6 8
frontend_retired.other efkpxzE 80c6
frontend_retired.predecode efkpxzE 4c6
frontend_retired.stlb_miss ajmtuCDGHJ 1c6 15
frontend_retired.stlb_miss dqwyA 3c6 15
frontend_retired.unknown_branch amD 1c6 17
frontend_retired.unknown_branch dqwyA 3c6 17
frontend_retired_source.icache_l2_hit ekxB 1c9
frontend_retired_source.icache_l2_miss ekxB ec9
frontend_retired_source.icache_l3_hit ekB 6c9
frontend_retired_source.icache_l3_hit_no_snoop kB 2c9
frontend_retired_source.icache_l3_hit_with_snoop kB 4c9
frontend_retired_source.icache_l3_miss kB 8c9
frontend_retired_source.itlb_stlb_hit ekxB 10c9
frontend_retired_source.itlb_stlb_miss ekxB 20c9
frontend_retired_source.late_swpf k 40c9
fsu_cancel WX d404
fsu_div_sqrt_stall WX d405
fsu_fsx_issued WX d401
fsu_fsy_issued WX d402
fsu_fsz_issued WX d403
fsu_issued WX d400
gpc_cpm_trigger X d502
gpc_flush WX 120
gpc_flush_mem_fault WX 121
gpc_swob_drain WX d500
hle_retired.aborted ghijrstCGH 4c8
hle_retired.aborted_events jtCGH 80c8
hle_retired.aborted_mem jtCGH 8c8
hle_retired.aborted_memtype jGH 40c8
hle_retired.aborted_misc1 ghirs 8c8
hle_retired.aborted_misc2 ghirs 10c8
hle_retired.aborted_misc3 ghirs 20c8
hle_retired.aborted_misc4 ghirs 40c8
hle_retired.aborted_misc5 ghirs 80c8
hle_retired.aborted_timer jGH 10c8
hle_retired.aborted_unfriendly jtCGH 20c8
hle_retired.commit ghijrstCGH 2c8
hle_retired.start ghijrstCGH 1c8
hw_interrupts.masked lmnoqDI 2cb
hw_interrupts.pending_and_masked lmnoqDI 4cb
hw_interrupts.received jlmnoqDGHI 1cb
ic_cache_fill_l2 KLMNOP 82
ic_cache_fill_sys KLMNOP 83
ic_cache_inval.fill_invalidated KLM 18c
ic_cache_inval.l2_invalidating_probe KLM 28c
ic_fetch_ibs_events.fetch_tagged O 100000288
ic_fetch_ibs_events.filtered P 100000888
ic_fetch_ibs_events.sample_discarded O 100000488
ic_fetch_ibs_events.sample_filtered O 100000888
ic_fetch_ibs_events.sample_valid O 100001088
ic_fetch_ibs_events.tagged P 100000288
ic_fetch_ibs_events.valid P 100001088
ic_fetch_stall.ic_stall_any KLM 487
ic_fetch_stall.ic_stall_back_pressure KLM 187
ic_fetch_stall.ic_stall_dq_empty KLM 287
ic_fills_from_sys.all P 20000df9c
ic_fills_from_sys.alt_mem P 20000809c
ic_fills_from_sys.dram_io_all P 20000489c
ic_fills_from_sys.dram_io_far P 20000409c
ic_fills_from_sys.dram_io_near P 20000089c
ic_fills_from_sys.far_all P 20000509c
ic_fills_from_sys.far_cache P 20000109c
ic_fills_from_sys.local_all P 20000039c
ic_fills_from_sys.local_ccx P 20000029c
ic_fills_from_sys.local_l2 P 20000019c
ic_fills_from_sys.near_cache P 20000049c
ic_fills_from_sys.remote_cache P 20000149c
ic_fw32 KLM 80
ic_fw32_miss KLM 81
ic_oc_mode_switch.ic_oc_mode_switch KLM 20000018a
ic_oc_mode_switch.oc_ic_mode_switch KLM 20000028a
ic_tag_hit_miss.all_instruction_cache_accesses MNO 100001f8e
ic_tag_hit_miss.instruction_cache_hit MNO 10000078e
ic_tag_hit_miss.instruction_cache_miss MNO 10000188e
icache.accesses bcefklnopvxzBEFI 380
icache.hit eghiklnorsvxBFI 180
icache.ifdata_stall ghirs 480
icache.ifetch_stall rs 480
icache.misses bcefghiklnoprsvxzBEFI 280
icache_16b.ifdata_stall jtuCGHJ 480
icache_64b.iftag_hit jtuCGHJ 183
icache_64b.iftag_miss jtuCGHJ 283
icache_64b.iftag_stall jtuCGHJ 483
icache_data.stall_periods admqwyAD 1040480
icache_data.stalls admqtuwyACDJ 480
icache_tag.stalls adjmqtuwyACDGHJ 483
icache_tag.stalls_inuse admqwyAD 1083
icache_tag.stalls_isb admqwyAD 883
icf_early_mis_pred WX d100
icf_feq_full WX d101
icf_inst_fifo_full WX d102
icf_inst_spec_decode WX 11f
icf_pc_fifo_full WX d105
icf_prefetch_dispatch X d106
icf_prefetch_dropped_cache_hit X d10a
icf_prefetch_dropped_duplicate X d109
icf_prefetch_dropped_no_upgrade X d107
icf_prefetch_dropped_tlb_miss X d108
icf_stall WX d104
idi_misc.wb_downgrade jH 4fe
idi_misc.wb_upgrade jH 2fe
idq.all_dsb_cycles_4_uops ghijrsGH 4001879
idq.all_dsb_cycles_any_uops ghijrsGH 1001879
idq.all_mite_cycles_4_uops ghijrsGH 4002479
idq.all_mite_cycles_any_uops ghijrsGH 1002479
idq.dsb_cycles ghijrsGH 1000879
idq.dsb_cycles_any admqtuwyACDJ 1000879
idq.dsb_cycles_any jGH 1001879
idq.dsb_cycles_ok jGH 4001879
idq.dsb_cycles_ok tuCJ 5000879
idq.dsb_cycles_ok amqyD 6000879
idq.dsb_cycles_ok dwA 8000879
idq.dsb_uops adghijmqrstuwyACDGHJ 879
idq.empty ghirs 279
idq.mite_all_uops ghirs 3c79
idq.mite_cycles ghijrsGH 1000479
idq.mite_cycles_any admqtuwyACDJ 1000479
idq.mite_cycles_ok tuCJ 5000479
idq.mite_cycles_ok amqyD 6000479
idq.mite_cycles_ok dwA 8000479
idq.mite_uops adghijmqrstuwyACDGHJ 479
idq.ms_cycles ghijrsGH 1003079
idq.ms_cycles_any admqwyAD 1002079
idq.ms_cycles_any tCJ 1003079
idq.ms_dsb_cycles ghijrsGH 1001079
idq.ms_dsb_occur ghirs 1041079
idq.ms_dsb_uops ghirs 1079
idq.ms_mite_uops ghijrsGH 2079
idq.ms_switches admqwyAD 1042079
idq.ms_switches ghijrstuCGHJ 1043079
idq.ms_uops admqwyAD 2079
idq.ms_uops ghijrstuCGHJ 3079
idq_bubbles.core admqwyAD 19c
idq_bubbles.cycles_0_uops_deliv.core amqyD 600019c
idq_bubbles.cycles_0_uops_deliv.core dw 800019c
idq_bubbles.cycles_fe_was_ok admqwyAD 180019c
idq_bubbles.fetch_latency dwA 49c
idq_bubbles.starvation_cycles dwA 800019c
idq_uops_not_delivered.core aghijmqrstuyCDGHJ 19c
idq_uops_not_delivered.cycles_0_uops_deliv.core ghijrsGH 400019c
idq_uops_not_delivered.cycles_0_uops_deliv.core tuCJ 500019c
idq_uops_not_delivered.cycles_0_uops_deliv.core amqyD 600019c
idq_uops_not_delivered.cycles_fe_was_ok aghijmqrstuyCDGHJ 180019c
idq_uops_not_delivered.cycles_le_1_uop_deliv.core ghijrsGH 300019c
idq_uops_not_delivered.cycles_le_2_uop_deliv.core ghijrsGH 200019c
idq_uops_not_delivered.cycles_le_3_uop_deliv.core ghijrsGH 100019c
idr_stall_bob_id WX d200
idr_stall_flush WX d206
idr_stall_fsu_sched WX d204
idr_stall_ixu_sched WX d203
idr_stall_lob_id WX d201
idr_stall_rob_id WX d205
idr_stall_sob_id WX d202
idr_stall_swob_full WX d20a
idr_stall_swob_raw WX d209
idr_stall_swob_timeout WX d208
idr_stall_wfi WX d207
ifu_all_thrds_rdy Q dc
ifu_flushed_excl_tlb_miss Q db
ifu_flushed_tlb_miss Q da
ifu_goto_idle Q e0
ifu_ic_lf_sp Q e4
ifu_ic_lookup_under_miss Q e1
ifu_ic_miss_under_miss Q e2
ifu_ic_miss_wait Q d0
ifu_instr_pushed Q e3
ifu_iutlb_miss_wait Q d1
ifu_micro_caddr_mispred Q d3
ifu_micro_cond_mispred Q d2
ifu_micro_correction Q d7
ifu_micro_hit Q d4
ifu_micro_neg_hit Q d6
ifu_micro_no_instr1 Q d8
ifu_micro_no_pred Q d9
ifu_not_rdy_for_arb Q df
ifu_win_arb_other_act Q de
ifu_win_arb_other_rdy Q dd
ild_stall.iq_full rs 487
ild_stall.lcp ghijrstuCGHJ 187
inst_decoded.decoders jtuCGHJ 155
inst_decoded.decoders admqwyAD 175
inst_fetch UV 8124
inst_fetch_percyc UV 8120
inst_retired QRSTUVWX 8
inst_retired.any abcdefghijklmnopqrstuvwxyzABCDEFGHIJ c0
inst_retired.any_p abcdefghijklmnopqrstuvwxyzABCDEFGHIJ c0
inst_retired.any_ps v c0
inst_retired.br_fused dwA 10c0
inst_retired.macro_fused amqyD 10c0
inst_retired.macro_fused dwA 30c0
inst_retired.nop adjmqtuwyACDGHJ 2c0
inst_retired.prec_dist admqtuwyACDJ 100
inst_retired.prec_dist ghijrsGH 1c0
inst_retired.prec_dist o c0
inst_retired.rep_iteration admqwyAD 8c0
inst_retired.stall_cycles tC 18001c0
inst_retired.total_cycles_ps jGH a8001c0
inst_retired.x87 ghirs 2c0
inst_spec QRSTUVWX 1b
int_misc.all_recovery_cycles tuCJ 100030d
int_misc.bpclear_cycles dwA 40ad b
int_misc.clear_resteer_cycles jtuCGHJ 800d
int_misc.clear_resteer_cycles admqwyAD 80ad
int_misc.clears_count jtuCGHJ 104010d
int_misc.clears_count admqwyAD 10401ad
int_misc.mba_stalls mqD 20ad
int_misc.rat_stall_cycles ghi 80d
int_misc.recovery_cycles ghirs 100030d
int_misc.recovery_cycles jtuCGHJ 10d
int_misc.recovery_cycles admqwyAD 1ad
int_misc.recovery_cycles_any ghirs 120030d
int_misc.recovery_cycles_any jGH 20010d
int_misc.unknown_branch_cycles admqwyAD 40ad 7
int_misc.uop_dropping tuCJ 100d
int_misc.uop_dropping admqwyAD 10ad
int_spec U 8040
int_uops_executed.2nd ekxB 80b3
int_uops_executed.all ekxzBE ffb3
int_uops_executed.ld ekxzBE 1b3
int_uops_executed.p0 ekxzBE 8b3
int_uops_executed.p1 ekxzBE 10b3
int_uops_executed.p2 ekxzBE 20b3
int_uops_executed.p3 ekxzBE 40b3
int_uops_executed.primary ekxzBE 78b3
int_uops_executed.sta ekxzBE 2b3
int_uops_executed.std_jmp ekxzBE 4b3
int_vec_retired.128bit admqwyAD 13e7
int_vec_retired.256bit admqwyAD ace7
int_vec_retired.add_128 admqwyAD 3e7
int_vec_retired.add_256 admqwyAD ce7
int_vec_retired.mul_256 admqwyAD 80e7
int_vec_retired.shuffles admqwyAD 40e7
int_vec_retired.vnni_128 admqwyAD 10e7
int_vec_retired.vnni_256 admqwyAD 20e7
isb_spec QRSTUVWX 7c
issue_slots_not_consumed.any no ca
issue_slots_not_consumed.recovery no 2ca
issue_slots_not_consumed.resource_full no 1ca
itlb.fills elxI 481
itlb.itlb_flush ghijrsGH 1ae
itlb.miss no 481
itlb_hwupd UV 8135
itlb_misses.miss_caused_walk bcefkpxzBE 185
itlb_misses.miss_causes_a_walk ghijrsGH 185
itlb_misses.pde_cache_miss bcelxI 8085
itlb_misses.stlb_hit dwA 10000002011
itlb_misses.stlb_hit amqyD 2011
itlb_misses.stlb_hit efjklptuxzBCEGHIJ 2085
itlb_misses.stlb_hit ghirs 6085
itlb_misses.stlb_hit_2m ghirs 4085
itlb_misses.stlb_hit_4k ghirs 2085
itlb_misses.walk_active admqwyAD 1001011
itlb_misses.walk_active jtuCGHJ 1001085
itlb_misses.walk_completed admqwyAD e11
itlb_misses.walk_completed bcefghijklprstuxzBCEGHIJ e85
itlb_misses.walk_completed_1g ghijlrsGHI 885
itlb_misses.walk_completed_1gb o 885
itlb_misses.walk_completed_2m_4m admqwyAD 411
itlb_misses.walk_completed_2m_4m efghijloprstuxzCEGHIJ 485
itlb_misses.walk_completed_4k admqwyAD 211
itlb_misses.walk_completed_4k efghijkloprstuxzBCEGHIJ 285
itlb_misses.walk_duration ghirs 1085
itlb_misses.walk_pending admqwyAD 1011
itlb_misses.walk_pending efjkloptuxzBCEGHIJ 1085
itlb_step UV 8137
itlb_walk QRSTUVWX 35
itlb_walk_large UV 8139
itlb_walk_percyc UV 8129
itlb_walk_prfm U 813f
itlb_walk_rd U 813d
itlb_walk_small UV 813b
ixu_issue_cancel WX d301
ixu_ixa_issued WX d304
ixu_ixa_par0_issued WX d305
ixu_ixa_par1_issued WX d306
ixu_ixb_issued WX d307
ixu_ixb_par0_issued WX d308
ixu_ixb_par1_issued WX d309
ixu_ixc_issued WX d30a
ixu_ixc_par0_issued WX d30b
ixu_ixc_par1_issued WX d30c
ixu_ixd_issued WX d30d
ixu_ixd_par0_issued WX d30e
ixu_ixd_par1_issued WX d30f
ixu_load_cancel WX d302
ixu_num_uops_issued WX d300
ixu_slow_cancel WX d303
l1_data_cache_fills_all M ff44
l1_data_cache_fills_from_external_ccx_cache M 1444
l1_data_cache_fills_from_memory M 4844
l1_data_cache_fills_from_remote_node M 5044
l1_data_cache_fills_from_within_same_ccx M 344
l1_dtlb_misses KLM ff45
l1_pfetch_dist_inc W d60a
l1_pfetch_dist_rst W d609
l1_pfetch_entry_trained W d60b
l1_pfetch_l2_req W d608
l1_pfetch_ld_fill W d607
l1_pfetch_ld_gen W d606
l1_prefetch_dist_inc X d60a
l1_prefetch_dist_rst X d609
l1_prefetch_entry_trained X d60b
l1_prefetch_l2_req X d608
l1_prefetch_ld_fill X d607
l1_prefetch_ld_gen X d606
l1d.hwpf_miss amqyD 2051
l1d.l0_replacement dwA 151
l1d.l1_replacement dwA 451
l1d.replacement aghijmqrstuyCDGHJ 151
l1d.replacement dwA 551
l1d_cache QRSTUVWX 4
l1d_cache_hwprf UV 8154
l1d_cache_inval RSTUVWX 48
l1d_cache_lmiss_rd STUVWX 39
l1d_cache_miss U 8144
l1d_cache_prfm UX 8142
l1d_cache_rd QRSTUVWX 40
l1d_cache_refill QRSTUVWX 3
l1d_cache_refill_hwprf V 81bc
l1d_cache_refill_inner QRSTUV 44
l1d_cache_refill_outer QRSTUV 45
l1d_cache_refill_prfm UX 8146
l1d_cache_refill_rd QRSTUWX 42
l1d_cache_refill_rw X d60e
l1d_cache_refill_wr QRSTUX 43
l1d_cache_rw UVX 8140
l1d_cache_wb QRSTUV 15
l1d_cache_wb_clean RSTU 47
l1d_cache_wb_victim RSTU 46
l1d_cache_wr QRSTUVWX 41
l1d_miss.fb_full dwA 249
l1d_miss.l2_stalls dwA 449
l1d_miss.load dwA 149
l1d_pend_miss.fb_full ghirs 1000248
l1d_pend_miss.fb_full ajmqtuyCDGHJ 248
l1d_pend_miss.fb_full_periods amqtuyCDJ 1040248
l1d_pend_miss.l2_stall amtuCDJ 448
l1d_pend_miss.l2_stalls amqyD 448
l1d_pend_miss.pending aghijmqrstuyCDGHJ 148
l1d_pend_miss.pending_cycles aghijmqrstuyCDGHJ 1000148
l1d_pend_miss.pending_cycles_any ghijrsGH 1200148
l1d_pend_miss.request_fb_full rs 248
l1d_pending.load dwA 148
l1d_pending.load_cycles dwA 1000148
l1d_pref_line_fill Q c3
l1d_tlb QRSTUVWX 25
l1d_tlb_miss WX d600
l1d_tlb_prfm U 8132
l1d_tlb_rd RSTUX 4e
l1d_tlb_refill QRSTUVWX 5
l1d_tlb_refill_rd RSTUWX 4c
l1d_tlb_refill_wr RSTUWX 4d
l1d_tlb_rw U 8130
l1d_tlb_wr RSTUX 4f
l1d_ws_mode Q c7
l1d_ws_mode_enter Q c6
l1i_cache QRSTUVWX 14
l1i_cache_hit U 8200
l1i_cache_hit_prfm U 8208
l1i_cache_hit_rd U 81c0
l1i_cache_hit_rd_fhwprf U 81e0
l1i_cache_hit_rd_fprfm U 81d0
l1i_cache_hwprf U 8145
l1i_cache_lmiss STUVWX 4006
l1i_cache_prfm U 8143
l1i_cache_rd U 8141
l1i_cache_refill QRSTUVWX 1
l1i_cache_refill_prfm U 8147
l1i_lfb_hit_rd U 8240
l1i_lfb_hit_rd_fhwprf U 8260
l1i_lfb_hit_rd_fprfm U 8250
l1i_tlb QRSTUVWX 26
l1i_tlb_miss WX d103
l1i_tlb_prfm U 8133
l1i_tlb_rd U 8131
l1i_tlb_refill QRSTUVWX 2
l2_cache_accesses_from_dc_misses KL c860
l2_cache_accesses_from_dc_misses M e860
l2_cache_accesses_from_ic_misses KLM 1060
l2_cache_hits_from_dc_misses KL 7064
l2_cache_hits_from_dc_misses M f064
l2_cache_hits_from_ic_misses KLM 664
l2_cache_hits_from_l2_hwpf KLM ff70
l2_cache_misses_from_dc_misses KLM 864
l2_cache_misses_from_ic_miss KLM 164
l2_cache_req_stat.all NOP ff64
l2_cache_req_stat.dc_access_in_l2 NOP f864
l2_cache_req_stat.dc_hit_in_l2 NOP f064
l2_cache_req_stat.ic_access_in_l2 KLMNOP 764
l2_cache_req_stat.ic_dc_hit_in_l2 KLMNOP f664
l2_cache_req_stat.ic_dc_miss_in_l2 KLMNOP 964
l2_cache_req_stat.ic_fill_hit_s KLMNOP 264
l2_cache_req_stat.ic_fill_hit_x KLMNOP 464
l2_cache_req_stat.ic_fill_miss KLMNOP 164
l2_cache_req_stat.ic_hit_in_l2 NOP 664
l2_cache_req_stat.ls_rd_blk_c KLMNOP 864
l2_cache_req_stat.ls_rd_blk_cs KLMNOP 8064
l2_cache_req_stat.ls_rd_blk_l_hit_s KLMNOP 2064
l2_cache_req_stat.ls_rd_blk_l_hit_x KLMNOP 4064
l2_cache_req_stat.ls_rd_blk_x KLMNOP 1064
l2_chi_cbusy0 U 198
l2_chi_cbusy1 U 199
l2_chi_cbusy2 U 19a
l2_chi_cbusy3 U 19b
l2_chi_cbusy_mt U 19c
l2_demand_rqsts.wb_hit ghirs 5027
l2_dtlb_misses KLM f045
l2_fill_pending.l2_fill_busy KLM 16d
l2_fill_rsp_src.all OP 10000de65
l2_fill_rsp_src.alt_mem P 100008065
l2_fill_rsp_src.alternate_memories O 100008065
l2_fill_rsp_src.dram_io_all P 100004865
l2_fill_rsp_src.dram_io_far OP 100004065
l2_fill_rsp_src.dram_io_near OP 100000865
l2_fill_rsp_src.far_all P 100005065
l2_fill_rsp_src.far_cache OP 100001065
l2_fill_rsp_src.local_ccx OP 100000265
l2_fill_rsp_src.near_cache OP 100000465
l2_itlb_misses KLM 785
l2_l1d_cache_wb_unatt Q f0
l2_l2d_cache_rd_unatt Q f2
l2_l2d_cache_unatt Q f1
l2_l3d_cache_alloc_unatt Q f5
l2_l3d_cache_rd_unatt Q f4
l2_l3d_cache_refill_unatt Q f6
l2_l3d_cache_unatt Q f3
l2_latency.l2_cycles_waiting_on_fills KLM 162
l2_lines_in.all admqwyAD 1f25
l2_lines_in.all jtuCGHJ 1ff1
l2_lines_in.all ghirs 7f1
l2_lines_in.e efpxzBE 425
l2_lines_in.e ghirs 4f1
l2_lines_in.f efpxzE 1025
l2_lines_in.i ex 125
l2_lines_in.i ghirs 1f1
l2_lines_in.m efpxzE 825
l2_lines_in.s efpxzE 225
l2_lines_in.s ghirs 2f1
l2_lines_out.demand_clean ghirs 5f2
l2_lines_out.demand_dirty rs 6f2
l2_lines_out.non_silent adfmpqwxyzADE 226
l2_lines_out.non_silent jtuCGHJ 2f2
l2_lines_out.silent adfmpqwxyzADE 126
l2_lines_out.silent jtuCGHJ 1f2
l2_lines_out.useless_hwpf ademqwxyAD 426
l2_lines_out.useless_hwpf jtuCGHJ 4f2
l2_lines_out.useless_pref jGH 4f2
l2_pf_hit_l2 KLM ff70
l2_pf_hit_l2.all N ff70
l2_pf_hit_l2.l1_dc_hwpf OP e070
l2_pf_hit_l2.l1_dc_l2_hwpf OP ff70
l2_pf_hit_l2.l1_region N 8070
l2_pf_hit_l2.l1_stream N 2070
l2_pf_hit_l2.l1_stride N 4070
l2_pf_hit_l2.l2_burst N 870
l2_pf_hit_l2.l2_hwpf OP 1f70
l2_pf_hit_l2.l2_next_line N 270
l2_pf_hit_l2.l2_stream N 170
l2_pf_hit_l2.l2_stride N 1070
l2_pf_hit_l2.l2_up_down N 470
l2_pf_miss_l2_hit_l3 KLM ff71
l2_pf_miss_l2_hit_l3.all N ff71
l2_pf_miss_l2_hit_l3.l1_dc_hwpf OP e071
l2_pf_miss_l2_hit_l3.l1_dc_l2_hwpf OP ff71
l2_pf_miss_l2_hit_l3.l1_region N 8071
l2_pf_miss_l2_hit_l3.l1_stream N 2071
l2_pf_miss_l2_hit_l3.l1_stride N 4071
l2_pf_miss_l2_hit_l3.l2_burst N 871
l2_pf_miss_l2_hit_l3.l2_hwpf OP 1f71
l2_pf_miss_l2_hit_l3.l2_next_line N 271
l2_pf_miss_l2_hit_l3.l2_stream N 171
l2_pf_miss_l2_hit_l3.l2_stride N 1071
l2_pf_miss_l2_hit_l3.l2_up_down N 471
l2_pf_miss_l2_l3 KLM ff72
l2_pf_miss_l2_l3.all N ff72
l2_pf_miss_l2_l3.l1_dc_hwpf OP e072
l2_pf_miss_l2_l3.l1_dc_l2_hwpf OP ff72
l2_pf_miss_l2_l3.l1_region N 8072
l2_pf_miss_l2_l3.l1_stream N 2072
l2_pf_miss_l2_l3.l1_stride N 4072
l2_pf_miss_l2_l3.l2_burst N 872
l2_pf_miss_l2_l3.l2_hwpf OP 1f72
l2_pf_miss_l2_l3.l2_next_line N 272
l2_pf_miss_l2_l3.l2_stream N 172
l2_pf_miss_l2_l3.l2_stride N 1072
l2_pf_miss_l2_l3.l2_up_down N 472
l2_prefetch_refill WX 10a
l2_prefetch_req WX d703
l2_prefetch_upgrade WX 10b
l2_prefetcher.alloc_xq v 43e
l2_prefetches_throttled.dpt ex 128
l2_prefetches_throttled.dtp ex 228
l2_prefetches_throttled.dtp_override ex 428
l2_prefetches_throttled.xq_thresh ex 828
l2_reject_xq.all noF 30
l2_reject_xq.any eklxzBEI 30
l2_request.all kB 1000000ff24
l2_request.all bclI 24
l2_request.all ex 724
l2_request.all admqwyAD ff24
l2_request.demand_code_rd kB c424
l2_request.demand_code_rd_hit kB 8424
l2_request.demand_code_rd_miss kB 4424
l2_request.demand_data_rd kB c124
l2_request.demand_data_rd_hit kB 8124
l2_request.demand_data_rd_miss kB 4124
l2_request.demand_rfo kB c224
l2_request.demand_rfo_hit kB 8224
l2_request.demand_rfo_miss kB 4224
l2_request.hit kB 1000000bf24
l2_request.hit bceflpxzEI 224
l2_request.hit dwA 5f24
l2_request.hit amqyD df24
l2_request.hwpf kB c824
l2_request.hwpf_hit kB 8824
l2_request.hwpf_miss kB 4824
l2_request.miss kB 10000007f24
l2_request.miss bceflpxzEI 124
l2_request.miss admqwyAD 3f24
l2_request.rejects eflpxzEI 424
l2_request_g1.all OP f760
l2_request_g1.all N ff60
l2_request_g1.all_dc O e060
l2_request_g1.all_dc N e860
l2_request_g1.all_no_prefetch O f160
l2_request_g1.all_no_prefetch KLMN f960
l2_request_g1.cacheable_ic_read KLMNOP 1060
l2_request_g1.change_to_x KLMN 860
l2_request_g1.dc_all P e060
l2_request_g1.group2 KLMNOP 160
l2_request_g1.l2_hw_pf KLMNO 260
l2_request_g1.l2_hwpf P 260
l2_request_g1.ls_rd_blk_c_s KLMNOP 2060
l2_request_g1.no_pf_all P f160
l2_request_g1.prefetch_l2_cmd KLMNOP 460
l2_request_g1.rd_blk_l KLMNOP 8060
l2_request_g1.rd_blk_x KLMNOP 4060
l2_request_g2.all P 4061
l2_request_g2.bus_locks_originator KLM 261
l2_request_g2.bus_locks_responses KLM 161
l2_request_g2.group1 KLM 8061
l2_request_g2.ic_rd_sized KLM 1061
l2_request_g2.ic_rd_sized_nc KLM 861
l2_request_g2.ls_rd_sized KLMOP 4061
l2_request_g2.ls_rd_sized_nc KLMOP 2061
l2_request_g2.smc_inval KLM 461
l2_requests.miss v 412e
l2_requests.reference v 4f2e
l2_requests_reject.all v 30
l2_rqsts.all_code_rd adghijmqrstuwyACDGHJ e424
l2_rqsts.all_demand_data_rd adghijmqrstuwyACDGHJ e124
l2_rqsts.all_demand_miss aghijmqrstuyCDGH 2724
l2_rqsts.all_demand_references ghijmqrstyCDGH e724
l2_rqsts.all_hwpf amqyD f024
l2_rqsts.all_pf ghijrsGH f824
l2_rqsts.all_rfo aghijmqrstuyCDGHJ e224
l2_rqsts.any dwA ff24
l2_rqsts.code_rd_hit dwA 4424
l2_rqsts.code_rd_hit aghijmqrstuyCDGHJ c424
l2_rqsts.code_rd_miss adghijmqrstuwyACDGHJ 2424
l2_rqsts.demand_data_rd_hit dwA 4124
l2_rqsts.demand_data_rd_hit aghijmqrstuyCDGHJ c124
l2_rqsts.demand_data_rd_miss adghijmqrstuwyACDGHJ 2124
l2_rqsts.hit dwA 5f24
l2_rqsts.hit amqyD df24
l2_rqsts.hwpf_miss amqyD 3024
l2_rqsts.l2_pf_hit ghirs d024
l2_rqsts.l2_pf_miss ghirs 3024
l2_rqsts.miss adghijmqrstwyACDGHJ 3f24
l2_rqsts.pf_hit jGH d824
l2_rqsts.pf_miss jGH 3824
l2_rqsts.references adghijmqrstwyACDGHJ ff24
l2_rqsts.rfo_hit dwA 4224
l2_rqsts.rfo_hit aghijmqrstuyCDGHJ c224
l2_rqsts.rfo_miss adghijmqrstuwyACDGHJ 2224
l2_rqsts.swpf_hit amqtuyCDJ c824
l2_rqsts.swpf_miss amqtuyCDJ 2824
l2_sys_bw.all P 10000ff75
l2_sys_bw.local_dram_fill P 100000175
l2_sys_bw.local_scm_fill P 100001075
l2_sys_bw.nt_write P 100000475
l2_sys_bw.remote_dram_fill P 100000275
l2_sys_bw.remote_scm_fill P 100002075
l2_sys_bw.victim P 100004075
l2_trans.all_pf ghirs 8f0
l2_trans.all_requests ghirs 80f0
l2_trans.code_rd ghirs 4f0
l2_trans.demand_data_rd ghirs 1f0
l2_trans.l1d_wb ghirs 10f0
l2_trans.l2_fill ghirs 20f0
l2_trans.l2_wb amqyD 4023
l2_trans.l2_wb ghijrstuCGHJ 40f0
l2_trans.rfo ghirs 2f0
l2_wcb_req.cl_zero KLM 163
l2_wcb_req.wcb_close KLMOP 2063
l2_wcb_req.wcb_write KLM 4063
l2_wcb_req.zero_byte_store KLM 463
l2c_dat_crd_stall WX 169
l2c_data_refill WX d702
l2c_inst_refill WX d701
l2c_pipe_replay W d700
l2c_req_crd_stall WX 16b
l2c_rsp_crd_stall WX 16a
l2c_snoop WX 156
l2d_cache QRSTUVWX 16
l2d_cache_allocate QRSTV 20
l2d_cache_hwprf U 8155
l2d_cache_inval RSTUVWX 58
l2d_cache_l1hwprf U 1b8
l2d_cache_lmiss_rd STUVWX 4009
l2d_cache_miss U 814c
l2d_cache_prf V 8285
l2d_cache_prfm U 814a
l2d_cache_rd QRSTUVWX 50
l2d_cache_refill QRSTUVWX 17
l2d_cache_refill_l1hwprf U 1b9
l2d_cache_refill_prf V 828d
l2d_cache_refill_prfm U 814e
l2d_cache_refill_rd QRSTUVWX 52
l2d_cache_refill_wr QRSTUVWX 53
l2d_cache_rw UV 8148
l2d_cache_stash_dropped Q f7
l2d_cache_wb QRSTUVWX 18
l2d_cache_wb_clean RSTUVWX 57
l2d_cache_wb_victim RSTUVWX 56
l2d_cache_wr QRSTUVWX 51
l2d_pref_line_fill Q c4
l2d_tlb QRSTUVWX 2f
l2d_tlb_rd RSTUX 5e
l2d_tlb_refill QRSTUVWX 2d
l2d_tlb_refill_rd RSTUX 5c
l2d_tlb_refill_wr RSTUX 5d
l2d_tlb_wr RSTUX 5f
l2d_ws_mode Q c8
l2i_cache V 27
l2i_cache_lmiss V 400a
l2i_cache_rd V 8149
l2i_cache_refill V 28
l2i_tlb WX 30
l2i_tlb_refill WX 2e
l3_accesses - 0
l3_cache_accesses - 0
l3_comb_clstr_state.other_l3_miss_typs - 0
l3_comb_clstr_state.request_miss - 0
l3_lookup_state.all_coherent_accesses_to_l3 - 0
l3_lookup_state.all_l3_req_typs - 0
l3_lookup_state.l3_hit - 0
l3_lookup_state.l3_miss - 0
l3_misses - 0
l3_pref_line_fill Q c5
l3_request_g1.caching_l3_cache_accesses - 0
l3_xi_sampled_latency.all - 0
l3_xi_sampled_latency.dram_far - 0
l3_xi_sampled_latency.dram_near - 0
l3_xi_sampled_latency.ext_far - 0
l3_xi_sampled_latency.ext_near - 0
l3_xi_sampled_latency.far_cache - 0
l3_xi_sampled_latency.near_cache - 0
l3_xi_sampled_latency_requests.all - 0
l3_xi_sampled_latency_requests.dram_far - 0
l3_xi_sampled_latency_requests.dram_near - 0
l3_xi_sampled_latency_requests.ext_far - 0
l3_xi_sampled_latency_requests.ext_near - 0
l3_xi_sampled_latency_requests.far_cache - 0
l3_xi_sampled_latency_requests.near_cache - 0
l3d_cache QRSTV 2b
l3d_cache_allocate QRSTV 29
l3d_cache_lmiss_rd STV 400b
l3d_cache_miss V 8152
l3d_cache_rd QRSTV a0
l3d_cache_refill QRSTV 2a
l3d_cache_refill_rd Q a2
l3d_ws_mode Q c9
lbr_inserts.any bcfkpzBE 1e4
ld_align_lat TUVWX 4021
ld_blocks.4k_alias bclnoI 403
ld_blocks.address_alias abcdefkmpqwxyzABDE 403
ld_blocks.all lI 1003
ld_blocks.all ekxB 1f03
ld_blocks.all_block no 1003
ld_blocks.bank_conflict A 4003
ld_blocks.data_unknown bcefklnopxzBEI 103
ld_blocks.dtlb_miss eklxBI 803
ld_blocks.no_sr ghijrstuCGHJ 803
ld_blocks.no_sr admqwyAD 8803
ld_blocks.store_early dwA a103
ld_blocks.store_forward efghijklnoprstuxzBCEGHIJ 203
ld_blocks.store_forward admqwyAD 8203
ld_blocks.utlb_miss no 803
ld_blocks_partial.address_alias ghijrstuCGHJ 107
ld_from_st_fwd WX d605
ld_head.any bcexzE 7f05
ld_head.any_at_ret bcefpxzE ff05
ld_head.dtlb_miss bcexzE 1005
ld_head.dtlb_miss_at_ret bcefpxzE 9005
ld_head.l1_bound_at_ret bcefkpxzBE f405
ld_head.l1_miss bcekxzBE 105
ld_head.l1_miss_at_ret bcefkpxzBE 8105
ld_head.other bcekxzBE 4005
ld_head.other_at_ret bcefkpxzBE c005
ld_head.pgwalk bcexzE 2005
ld_head.pgwalk_at_ret bcefpxzE a005
ld_head.st_addr bcexzE 405
ld_head.st_addr_at_ret bcefpxzE 8405
ld_head.st_data ex 805
ld_head.wcb_full bcekxzBE 205
ld_head.wcb_full_at_ret bcekxzBE 8205
ld_retired QWX 6
ld_spec QRSTUVWX 70
ldrex_spec RSTUWX 6c
ldst_align_lat TUVWX 4020
ldst_spec QUWX 72
ll_cache V 32
ll_cache_miss V 33
ll_cache_miss_rd QRSTUV 37
ll_cache_rd QRSTUV 36
ll_cache_refill V 829a
llc_misses.code_llc_prefetch - 0
llc_misses.data_llc_prefetch - 0
llc_misses.data_read - 0
llc_misses.mem_read - 0
llc_misses.mem_write - 0
llc_misses.mmio_read - 0
llc_misses.mmio_write - 0
llc_misses.pcie_non_snoop_write - 0
llc_misses.pcie_read - 0
llc_misses.pcie_write - 0
llc_misses.rfo_llc_prefetch - 0
llc_misses.uncacheable - 0
llc_prefetches_throttled.dpt ex 129
llc_prefetches_throttled.dtp ex 229
llc_prefetches_throttled.dtp_override ex 429
llc_prefetches_throttled.hit_rate ex 1029
llc_prefetches_throttled.xq_thresh ex 829
llc_references.code_llc_prefetch - 0
llc_references.pcie_ns_partial_write - 0
llc_references.pcie_read - 0
llc_references.pcie_write - 0
llc_references.streaming_full - 0
llc_references.streaming_partial - 0
load_hit_pre.hw_pf ghirs 24c
load_hit_pre.sw_pf ghijrsGH 14c
load_hit_prefetch.hw_pf ex 24c
load_hit_prefetch.hwpf ex 24c
load_hit_prefetch.swpf amqtuyCDJ 14c
local_or_remote_socket_inbound_data_beats_cfi_0 - 0
local_or_remote_socket_inbound_data_beats_cfi_1 - 0
local_or_remote_socket_inbound_data_beats_cfi_10 - 0
local_or_remote_socket_inbound_data_beats_cfi_11 - 0
local_or_remote_socket_inbound_data_beats_cfi_12 - 0
local_or_remote_socket_inbound_data_beats_cfi_13 - 0
local_or_remote_socket_inbound_data_beats_cfi_14 - 0
local_or_remote_socket_inbound_data_beats_cfi_15 - 0
local_or_remote_socket_inbound_data_beats_cfi_2 - 0
local_or_remote_socket_inbound_data_beats_cfi_3 - 0
local_or_remote_socket_inbound_data_beats_cfi_4 - 0
local_or_remote_socket_inbound_data_beats_cfi_5 - 0
local_or_remote_socket_inbound_data_beats_cfi_6 - 0
local_or_remote_socket_inbound_data_beats_cfi_7 - 0
local_or_remote_socket_inbound_data_beats_cfi_8 - 0
local_or_remote_socket_inbound_data_beats_cfi_9 - 0
local_or_remote_socket_outbound_data_beats_cfi_0 - 0
local_or_remote_socket_outbound_data_beats_cfi_1 - 0
local_or_remote_socket_outbound_data_beats_cfi_10 - 0
local_or_remote_socket_outbound_data_beats_cfi_11 - 0
local_or_remote_socket_outbound_data_beats_cfi_12 - 0
local_or_remote_socket_outbound_data_beats_cfi_13 - 0
local_or_remote_socket_outbound_data_beats_cfi_14 - 0
local_or_remote_socket_outbound_data_beats_cfi_15 - 0
local_or_remote_socket_outbound_data_beats_cfi_2 - 0
local_or_remote_socket_outbound_data_beats_cfi_3 - 0
local_or_remote_socket_outbound_data_beats_cfi_4 - 0
local_or_remote_socket_outbound_data_beats_cfi_5 - 0
local_or_remote_socket_outbound_data_beats_cfi_6 - 0
local_or_remote_socket_outbound_data_beats_cfi_7 - 0
local_or_remote_socket_outbound_data_beats_cfi_8 - 0
local_or_remote_socket_outbound_data_beats_cfi_9 - 0
local_or_remote_socket_read_data_beats_dram_0 - 0
local_or_remote_socket_read_data_beats_dram_1 - 0
local_or_remote_socket_read_data_beats_dram_10 - 0
local_or_remote_socket_read_data_beats_dram_11 - 0
local_or_remote_socket_read_data_beats_dram_2 - 0
local_or_remote_socket_read_data_beats_dram_3 - 0
local_or_remote_socket_read_data_beats_dram_4 - 0
local_or_remote_socket_read_data_beats_dram_5 - 0
local_or_remote_socket_read_data_beats_dram_6 - 0
local_or_remote_socket_read_data_beats_dram_7 - 0
local_or_remote_socket_read_data_beats_dram_8 - 0
local_or_remote_socket_read_data_beats_dram_9 - 0
local_or_remote_socket_upstream_read_data_beats_io_0 - 0
local_or_remote_socket_upstream_read_data_beats_io_1 - 0
local_or_remote_socket_upstream_read_data_beats_io_2 - 0
local_or_remote_socket_upstream_read_data_beats_io_3 - 0
local_or_remote_socket_upstream_read_data_beats_io_4 - 0
local_or_remote_socket_upstream_read_data_beats_io_5 - 0
local_or_remote_socket_upstream_read_data_beats_io_6 - 0
local_or_remote_socket_upstream_read_data_beats_io_7 - 0
local_or_remote_socket_upstream_write_data_beats_io_0 - 0
local_or_remote_socket_upstream_write_data_beats_io_1 - 0
local_or_remote_socket_upstream_write_data_beats_io_2 - 0
local_or_remote_socket_upstream_write_data_beats_io_3 - 0
local_or_remote_socket_upstream_write_data_beats_io_4 - 0
local_or_remote_socket_upstream_write_data_beats_io_5 - 0
local_or_remote_socket_upstream_write_data_beats_io_6 - 0
local_or_remote_socket_upstream_write_data_beats_io_7 - 0
local_or_remote_socket_write_data_beats_dram_0 - 0
local_or_remote_socket_write_data_beats_dram_1 - 0
local_or_remote_socket_write_data_beats_dram_10 - 0
local_or_remote_socket_write_data_beats_dram_11 - 0
local_or_remote_socket_write_data_beats_dram_2 - 0
local_or_remote_socket_write_data_beats_dram_3 - 0
local_or_remote_socket_write_data_beats_dram_4 - 0
local_or_remote_socket_write_data_beats_dram_5 - 0
local_or_remote_socket_write_data_beats_dram_6 - 0
local_or_remote_socket_write_data_beats_dram_7 - 0
local_or_remote_socket_write_data_beats_dram_8 - 0
local_or_remote_socket_write_data_beats_dram_9 - 0
local_processor_read_data_beats_cs0 - 0
local_processor_read_data_beats_cs1 - 0
local_processor_read_data_beats_cs10 - 0
local_processor_read_data_beats_cs11 - 0
local_processor_read_data_beats_cs2 - 0
local_processor_read_data_beats_cs3 - 0
local_processor_read_data_beats_cs4 - 0
local_processor_read_data_beats_cs5 - 0
local_processor_read_data_beats_cs6 - 0
local_processor_read_data_beats_cs7 - 0
local_processor_read_data_beats_cs8 - 0
local_processor_read_data_beats_cs9 - 0
local_processor_write_data_beats_cs0 - 0
local_processor_write_data_beats_cs1 - 0
local_processor_write_data_beats_cs10 - 0
local_processor_write_data_beats_cs11 - 0
local_processor_write_data_beats_cs2 - 0
local_processor_write_data_beats_cs3 - 0
local_processor_write_data_beats_cs4 - 0
local_processor_write_data_beats_cs5 - 0
local_processor_write_data_beats_cs6 - 0
local_processor_write_data_beats_cs7 - 0
local_processor_write_data_beats_cs8 - 0
local_processor_write_data_beats_cs9 - 0
local_socket_inbound_data_beats_cfi_0 - 0
local_socket_inbound_data_beats_cfi_1 - 0
local_socket_inbound_data_beats_cfi_10 - 0
local_socket_inbound_data_beats_cfi_11 - 0
local_socket_inbound_data_beats_cfi_12 - 0
local_socket_inbound_data_beats_cfi_13 - 0
local_socket_inbound_data_beats_cfi_14 - 0
local_socket_inbound_data_beats_cfi_15 - 0
local_socket_inbound_data_beats_cfi_2 - 0
local_socket_inbound_data_beats_cfi_3 - 0
local_socket_inbound_data_beats_cfi_4 - 0
local_socket_inbound_data_beats_cfi_5 - 0
local_socket_inbound_data_beats_cfi_6 - 0
local_socket_inbound_data_beats_cfi_7 - 0
local_socket_inbound_data_beats_cfi_8 - 0
local_socket_inbound_data_beats_cfi_9 - 0
local_socket_inbound_data_beats_link_0 - 0
local_socket_inbound_data_beats_link_1 - 0
local_socket_inbound_data_beats_link_2 - 0
local_socket_inbound_data_beats_link_3 - 0
local_socket_inbound_data_beats_link_4 - 0
local_socket_inbound_data_beats_link_5 - 0
local_socket_inf0_inbound_data_beats_ccm0 - 0
local_socket_inf0_inbound_data_beats_ccm1 - 0
local_socket_inf0_inbound_data_beats_ccm2 - 0
local_socket_inf0_inbound_data_beats_ccm3 - 0
local_socket_inf0_inbound_data_beats_ccm4 - 0
local_socket_inf0_inbound_data_beats_ccm5 - 0
local_socket_inf0_inbound_data_beats_ccm6 - 0
local_socket_inf0_inbound_data_beats_ccm7 - 0
local_socket_inf0_outbound_data_beats_ccm0 - 0
local_socket_inf0_outbound_data_beats_ccm1 - 0
local_socket_inf0_outbound_data_beats_ccm2 - 0
local_socket_inf0_outbound_data_beats_ccm3 - 0
local_socket_inf0_outbound_data_beats_ccm4 - 0
local_socket_inf0_outbound_data_beats_ccm5 - 0
local_socket_inf0_outbound_data_beats_ccm6 - 0
local_socket_inf0_outbound_data_beats_ccm7 - 0
local_socket_inf1_inbound_data_beats_ccm0 - 0
local_socket_inf1_inbound_data_beats_ccm1 - 0
local_socket_inf1_inbound_data_beats_ccm2 - 0
local_socket_inf1_inbound_data_beats_ccm3 - 0
local_socket_inf1_inbound_data_beats_ccm4 - 0
local_socket_inf1_inbound_data_beats_ccm5 - 0
local_socket_inf1_inbound_data_beats_ccm6 - 0
local_socket_inf1_inbound_data_beats_ccm7 - 0
local_socket_inf1_outbound_data_beats_ccm0 - 0
local_socket_inf1_outbound_data_beats_ccm1 - 0
local_socket_inf1_outbound_data_beats_ccm2 - 0
local_socket_inf1_outbound_data_beats_ccm3 - 0
local_socket_inf1_outbound_data_beats_ccm4 - 0
local_socket_inf1_outbound_data_beats_ccm5 - 0
local_socket_inf1_outbound_data_beats_ccm6 - 0
local_socket_inf1_outbound_data_beats_ccm7 - 0
local_socket_outbound_data_beats_cfi_0 - 0
local_socket_outbound_data_beats_cfi_1 - 0
local_socket_outbound_data_beats_cfi_10 - 0
local_socket_outbound_data_beats_cfi_11 - 0
local_socket_outbound_data_beats_cfi_12 - 0
local_socket_outbound_data_beats_cfi_13 - 0
local_socket_outbound_data_beats_cfi_14 - 0
local_socket_outbound_data_beats_cfi_15 - 0
local_socket_outbound_data_beats_cfi_2 - 0
local_socket_outbound_data_beats_cfi_3 - 0
local_socket_outbound_data_beats_cfi_4 - 0
local_socket_outbound_data_beats_cfi_5 - 0
local_socket_outbound_data_beats_cfi_6 - 0
local_socket_outbound_data_beats_cfi_7 - 0
local_socket_outbound_data_beats_cfi_8 - 0
local_socket_outbound_data_beats_cfi_9 - 0
local_socket_outbound_data_beats_link0 - 0
local_socket_outbound_data_beats_link1 - 0
local_socket_outbound_data_beats_link2 - 0
local_socket_outbound_data_beats_link3 - 0
local_socket_outbound_data_beats_link4 - 0
local_socket_outbound_data_beats_link5 - 0
local_socket_outbound_data_beats_link6 - 0
local_socket_outbound_data_beats_link7 - 0
local_socket_outbound_data_beats_link_0 - 0
local_socket_outbound_data_beats_link_1 - 0
local_socket_outbound_data_beats_link_2 - 0
local_socket_outbound_data_beats_link_3 - 0
local_socket_outbound_data_beats_link_4 - 0
local_socket_outbound_data_beats_link_5 - 0
local_socket_upstream_read_beats_iom0 - 0
local_socket_upstream_read_beats_iom1 - 0
local_socket_upstream_read_beats_iom2 - 0
local_socket_upstream_read_beats_iom3 - 0
local_socket_upstream_read_data_beats_io_0 - 0
local_socket_upstream_read_data_beats_io_1 - 0
local_socket_upstream_read_data_beats_io_2 - 0
local_socket_upstream_read_data_beats_io_3 - 0
local_socket_upstream_read_data_beats_io_4 - 0
local_socket_upstream_read_data_beats_io_5 - 0
local_socket_upstream_read_data_beats_io_6 - 0
local_socket_upstream_read_data_beats_io_7 - 0
local_socket_upstream_write_beats_iom0 - 0
local_socket_upstream_write_beats_iom1 - 0
local_socket_upstream_write_beats_iom2 - 0
local_socket_upstream_write_beats_iom3 - 0
local_socket_upstream_write_data_beats_io_0 - 0
local_socket_upstream_write_data_beats_io_1 - 0
local_socket_upstream_write_data_beats_io_2 - 0
local_socket_upstream_write_data_beats_io_3 - 0
local_socket_upstream_write_data_beats_io_4 - 0
local_socket_upstream_write_data_beats_io_5 - 0
local_socket_upstream_write_data_beats_io_6 - 0
local_socket_upstream_write_data_beats_io_7 - 0
local_socket_write_data_beats_dram_0 - 0
local_socket_write_data_beats_dram_1 - 0
local_socket_write_data_beats_dram_10 - 0
local_socket_write_data_beats_dram_11 - 0
local_socket_write_data_beats_dram_2 - 0
local_socket_write_data_beats_dram_3 - 0
local_socket_write_data_beats_dram_4 - 0
local_socket_write_data_beats_dram_5 - 0
local_socket_write_data_beats_dram_6 - 0
local_socket_write_data_beats_dram_7 - 0
local_socket_write_data_beats_dram_8 - 0
local_socket_write_data_beats_dram_9 - 0
lock_cycles.cache_lock_duration adqwyAD 242
lock_cycles.cache_lock_duration ghirsJ 263
lock_cycles.split_lock_uc_lock_duration ghirs 163
longest_lat_cache.miss abcdefghijklmnopqrstuwxyzABCDEFGHIJ 412e
longest_lat_cache.reference abcdefghijklmnopqrsuwxyzABDEFGHI 4f2e
ls_alloc_mab_count MNOP 5f
ls_any_fills_from_sys.all NOP ff44
ls_any_fills_from_sys.all_dram_io N 4844
ls_any_fills_from_sys.alt_mem P 8044
ls_any_fills_from_sys.alternate_memories NO 8044
ls_any_fills_from_sys.dram_io_all NOP 4844
ls_any_fills_from_sys.dram_io_far NOP 4044
ls_any_fills_from_sys.dram_io_near NOP 844
ls_any_fills_from_sys.ext_cache_local M 444
ls_any_fills_from_sys.ext_cache_remote M 1044
ls_any_fills_from_sys.far_all NOP 5044
ls_any_fills_from_sys.far_cache NOP 1044
ls_any_fills_from_sys.int_cache M 244
ls_any_fills_from_sys.lcl_l2 M 144
ls_any_fills_from_sys.local_all NOP 344
ls_any_fills_from_sys.local_ccx NOP 244
ls_any_fills_from_sys.local_l2 NOP 144
ls_any_fills_from_sys.mem_io_local M 844
ls_any_fills_from_sys.mem_io_remote M 4044
ls_any_fills_from_sys.near_cache NOP 444
ls_any_fills_from_sys.remote_cache NOP 1444
ls_bad_status2.stli_other LMNOP 224
ls_dc_accesses KLM 40
ls_dispatch.all OP 729
ls_dispatch.ld_dispatch KLMNO 129
ls_dispatch.ld_st P 429
ls_dispatch.ld_st_dispatch KLMNO 429
ls_dispatch.pure_ld P 129
ls_dispatch.pure_st P 229
ls_dispatch.store_dispatch KLMNO 229
ls_dmnd_fills_from_sys.all P df43
ls_dmnd_fills_from_sys.all NO ff43
ls_dmnd_fills_from_sys.alt_mem P 8043
ls_dmnd_fills_from_sys.alternate_memories NO 8043
ls_dmnd_fills_from_sys.dram_io_all OP 4843
ls_dmnd_fills_from_sys.dram_io_far NOP 4043
ls_dmnd_fills_from_sys.dram_io_near NOP 843
ls_dmnd_fills_from_sys.ext_cache_local M 443
ls_dmnd_fills_from_sys.ext_cache_remote M 1043
ls_dmnd_fills_from_sys.far_all OP 5043
ls_dmnd_fills_from_sys.far_cache NOP 1043
ls_dmnd_fills_from_sys.int_cache M 243
ls_dmnd_fills_from_sys.lcl_l2 M 143
ls_dmnd_fills_from_sys.local_all OP 343
ls_dmnd_fills_from_sys.local_ccx NOP 243
ls_dmnd_fills_from_sys.local_l2 NOP 143
ls_dmnd_fills_from_sys.mem_io_local M 843
ls_dmnd_fills_from_sys.mem_io_remote M 4043
ls_dmnd_fills_from_sys.near_cache NOP 443
ls_dmnd_fills_from_sys.remote_cache OP 1443
ls_hw_pf_dc_fill.ls_mabresp_lcl_cache L 25a
ls_hw_pf_dc_fill.ls_mabresp_lcl_dram L 85a
ls_hw_pf_dc_fill.ls_mabresp_lcl_l2 L 15a
ls_hw_pf_dc_fill.ls_mabresp_rmt_cache L 105a
ls_hw_pf_dc_fill.ls_mabresp_rmt_dram L 405a
ls_hw_pf_dc_fills.all NOP df5a
ls_hw_pf_dc_fills.alt_mem P 805a
ls_hw_pf_dc_fills.alternate_memories NO 805a
ls_hw_pf_dc_fills.dram_io_all OP 485a
ls_hw_pf_dc_fills.dram_io_far NOP 405a
ls_hw_pf_dc_fills.dram_io_near NOP 85a
ls_hw_pf_dc_fills.ext_cache_local M 45a
ls_hw_pf_dc_fills.ext_cache_remote M 105a
ls_hw_pf_dc_fills.far_all OP 505a
ls_hw_pf_dc_fills.far_cache NOP 105a
ls_hw_pf_dc_fills.int_cache M 25a
ls_hw_pf_dc_fills.lcl_l2 M 15a
ls_hw_pf_dc_fills.local_all OP 35a
ls_hw_pf_dc_fills.local_ccx NOP 25a
ls_hw_pf_dc_fills.local_l2 NOP 15a
ls_hw_pf_dc_fills.mem_io_local M 85a
ls_hw_pf_dc_fills.mem_io_remote M 405a
ls_hw_pf_dc_fills.near_cache NOP 45a
ls_hw_pf_dc_fills.remote_cache OP 145a
ls_inef_sw_pref.all NOP 352
ls_inef_sw_pref.data_pipe_sw_pf_dc_hit KLMNO 152
ls_inef_sw_pref.dc_hit P 152
ls_inef_sw_pref.mab_hit P 252
ls_inef_sw_pref.mab_mch_cnt KLMNO 252
ls_int_taken LMNOP 2c
ls_l1_d_tlb_miss.all KLMNOP ff45
ls_l1_d_tlb_miss.all_l2_miss NO f045
ls_l1_d_tlb_miss.l2_miss_all P f045
ls_l1_d_tlb_miss.tlb_reload_1g_l2_hit KLMNOP 845
ls_l1_d_tlb_miss.tlb_reload_1g_l2_miss KLMNOP 8045
ls_l1_d_tlb_miss.tlb_reload_2m_l2_hit KLMNOP 445
ls_l1_d_tlb_miss.tlb_reload_2m_l2_miss KLMNOP 4045
ls_l1_d_tlb_miss.tlb_reload_32k_l2_hit K 245
ls_l1_d_tlb_miss.tlb_reload_32k_l2_miss K 2045
ls_l1_d_tlb_miss.tlb_reload_4k_l2_hit KLMNOP 145
ls_l1_d_tlb_miss.tlb_reload_4k_l2_miss KLMNOP 1045
ls_l1_d_tlb_miss.tlb_reload_coalesced_page_hit LMNOP 245
ls_l1_d_tlb_miss.tlb_reload_coalesced_page_miss LMNOP 2045
ls_locks.all OP 1f25
ls_locks.bus_lock KLMNOP 125
ls_locks.non_spec_lock LM 225
ls_locks.spec_lock_hi_spec LM 825
ls_locks.spec_lock_lo_spec LM 425
ls_mab_alloc.all P f41
ls_mab_alloc.all_allocations MN 7f41
ls_mab_alloc.all_allocations O f41
ls_mab_alloc.dc_prefetcher KLM 841
ls_mab_alloc.hardware_prefetcher_allocations MN 4041
ls_mab_alloc.hardware_prefetcher_allocations O 841
ls_mab_alloc.hwpf P 841
ls_mab_alloc.load_store_allocations MN 3f41
ls_mab_alloc.load_store_allocations O 741
ls_mab_alloc.loads KLM 141
ls_mab_alloc.ls P 741
ls_mab_alloc.stores KLM 241
ls_misal_accesses KL 47
ls_misal_loads.ma4k MNOP 247
ls_misal_loads.ma64 MNOP 147
ls_not_halted_cyc KLMNOP 76
ls_not_halted_p0_cyc.p0_freq_cyc NOP 100000120
ls_pref_instr_disp LM ff4b
ls_pref_instr_disp.all NOP 74b
ls_pref_instr_disp.load_prefetch_w K 14b
ls_pref_instr_disp.prefetch LMNOP 14b
ls_pref_instr_disp.prefetch_nta KLMNOP 44b
ls_pref_instr_disp.prefetch_w LMNOP 24b
ls_pref_instr_disp.store_prefetch_w K 24b
ls_rdtsc LM 2d
ls_refills_from_sys.ls_mabresp_lcl_cache L 243
ls_refills_from_sys.ls_mabresp_lcl_dram L 843
ls_refills_from_sys.ls_mabresp_lcl_l2 L 143
ls_refills_from_sys.ls_mabresp_rmt_cache L 1043
ls_refills_from_sys.ls_mabresp_rmt_dram L 4043
ls_ret_cl_flush LMNOP 26
ls_ret_cpuid LMNOP 27
ls_smi_rx LMNOP 2b
ls_st_commit_cancel.older_st_vis_dep P 137
ls_st_commit_cancel2.st_commit_cancel_wcb_full MNO 137
ls_st_commit_cancel2.st_commit_cancel_wcb_full L 37
ls_stlf KLMNOP 35
ls_sw_pf_dc_fill.ls_mabresp_lcl_cache L 259
ls_sw_pf_dc_fill.ls_mabresp_lcl_dram L 859
ls_sw_pf_dc_fill.ls_mabresp_lcl_l2 L 159
ls_sw_pf_dc_fill.ls_mabresp_rmt_cache L 1059
ls_sw_pf_dc_fill.ls_mabresp_rmt_dram L 4059
ls_sw_pf_dc_fills.all NOP df59
ls_sw_pf_dc_fills.alt_mem P 8059
ls_sw_pf_dc_fills.alternate_memories NO 8059
ls_sw_pf_dc_fills.dram_io_all OP 4859
ls_sw_pf_dc_fills.dram_io_far NOP 4059
ls_sw_pf_dc_fills.dram_io_near NOP 859
ls_sw_pf_dc_fills.ext_cache_local M 459
ls_sw_pf_dc_fills.ext_cache_remote M 1059
ls_sw_pf_dc_fills.far_all OP 5059
ls_sw_pf_dc_fills.far_cache NOP 1059
ls_sw_pf_dc_fills.int_cache M 259
ls_sw_pf_dc_fills.lcl_l2 M 159
ls_sw_pf_dc_fills.local_all OP 359
ls_sw_pf_dc_fills.local_ccx NOP 259
ls_sw_pf_dc_fills.local_l2 NOP 159
ls_sw_pf_dc_fills.mem_io_local M 859
ls_sw_pf_dc_fills.mem_io_remote M 4059
ls_sw_pf_dc_fills.near_cache NOP 459
ls_sw_pf_dc_fills.remote_cache OP 1459
ls_tablewalker.dc_type0 KLM 146
ls_tablewalker.dc_type1 KLM 246
ls_tablewalker.dside KLM 346
ls_tablewalker.ic_type0 KLM 446
ls_tablewalker.ic_type1 KLM 846
ls_tablewalker.iside KLM c46
ls_tlb_flush L 78
ls_tlb_flush.all NOP ff78
ls_tlb_flush.all_tlb_flushes M ff78
lsd.cycles_4_uops ghijrsGH 40001a8
lsd.cycles_active adghijmqrstuwyACDGHJ 10001a8
lsd.cycles_ok jGH 40001a8
lsd.cycles_ok tuCJ 50001a8
lsd.cycles_ok amqyD 60001a8
lsd.cycles_ok dwA 80001a8
lsd.uops adghijmqrstuwyACDGHJ 1a8
lsu_st_retire_stall WX d60c
machine_clears.all vF 8c3
machine_clears.all no c3
machine_clears.any efklpxzBEI c3
machine_clears.any_fast kB 80000000ffc3
machine_clears.any_fast ex ffc3
machine_clears.count adghijmqrstuwyACDGHJ 10401c3
machine_clears.cycles ghirs 1c3
machine_clears.disambiguation bcefklnopxzBEI 8c3
machine_clears.disambiguation_fast kB 8000000008c3
machine_clears.disambiguation_fast ex 88c3
machine_clears.fast bczE 10c3
machine_clears.fp_assist bcefklnopvxzBEFI 4c3
machine_clears.fpc_virtual_trap bcekzBE 40c3
machine_clears.maskmov ghirs 20c3
machine_clears.memory_ordering abcdefghijklmnopqrstuvwxyzABCDEFGHIJ 2c3
machine_clears.memory_ordering_fast kB 8000000002c3
machine_clears.memory_ordering_fast ex 82c3
machine_clears.mrn_nuke ekxB 10c3
machine_clears.mrn_nuke bcfpzE 80c3
machine_clears.mrn_nuke_fast kB 8000000010c3
machine_clears.mrn_nuke_fast ex 90c3
machine_clears.page_fault bcefklopxzBEI 20c3
machine_clears.slow ex 6ec3
machine_clears.slow bcfpzE 6fc3
machine_clears.smc bcfklnopvzBEFI 1c3
machine_clears.smc adghijmqrstuwyACDGHJ 4c3
machine_clears.xmc kB 80c3
macro_ops_retired M c1
mem_access QRSTUVWX 13
mem_access_checked TUVWX 4024
mem_access_checked_rd TUVWX 4025
mem_access_checked_wr TUVWX 4026
mem_access_rd QRSTUVWX 66
mem_access_rd_percyc UV 8121
mem_access_wr QRSTUVWX 67
mem_bound_stalls.ifetch bclI 3834
mem_bound_stalls.ifetch_dram_hit bclI 2034
mem_bound_stalls.ifetch_l2_hit bclI 834
mem_bound_stalls.ifetch_llc_hit bclI 1034
mem_bound_stalls.load bclI 734
mem_bound_stalls.load_dram_hit bclI 434
mem_bound_stalls.load_l2_hit bclI 134
mem_bound_stalls.load_llc_hit bclI 234
mem_bound_stalls.store_buffer_full lI 4034
mem_bound_stalls_ifetch.all efpxzE 7f35
mem_bound_stalls_ifetch.l2_hit efpxzE 135
mem_bound_stalls_ifetch.l2_miss epxz 7e35
mem_bound_stalls_ifetch.llc_hit epzE 635
mem_bound_stalls_ifetch.llc_hit_nosnoop pz 235
mem_bound_stalls_ifetch.llc_miss pxzE 7835
mem_bound_stalls_ifetch.llc_miss_localmem pxz 5035
mem_bound_stalls_load.all efpxzBE 7f34
mem_bound_stalls_load.l2_hit efkpxzBE 134
mem_bound_stalls_load.l2_miss efpxzBE 7e34
mem_bound_stalls_load.llc_hit ekpzBE 634
mem_bound_stalls_load.llc_hit_nosnoop ekzBE 234
mem_bound_stalls_load.llc_hit_snoop ekpzB 434
mem_bound_stalls_load.llc_miss B 3834
mem_bound_stalls_load.llc_miss efpxzE 7834
mem_bound_stalls_load.llc_miss_localmem kB 1034
mem_bound_stalls_load.llc_miss_localmem efpz 5034
mem_bound_stalls_load.llc_miss_othermod kBE 834
mem_bound_stalls_load.sbfull efpxzE 8034
mem_inst_retired.all_loads adjmqtuwyACDGHJ 81d0
mem_inst_retired.all_stores adjmqtuwyACDGHJ 82d0
mem_inst_retired.all_swpf dwA 84d0
mem_inst_retired.any ajmqtuyCDGHJ 83d0
mem_inst_retired.any dwA 87d0
mem_inst_retired.lock_loads adjmqtuwyACDGHJ 21d0
mem_inst_retired.split_loads adjmqtuwyACDGHJ 41d0
mem_inst_retired.split_stores adjmqtuwyACDGHJ 42d0
mem_inst_retired.stlb_hit_any dwA fd0
mem_inst_retired.stlb_hit_loads dqwyA 9d0
mem_inst_retired.stlb_hit_stores dqwyA ad0
mem_inst_retired.stlb_hit_swpf dwA cd0
mem_inst_retired.stlb_miss_any dwA 17d0
mem_inst_retired.stlb_miss_loads adjmqtuwyACDGHJ 11d0
mem_inst_retired.stlb_miss_stores adjmqtuwyACDGHJ 12d0
mem_inst_retired.stlb_miss_swpf dwA 14d0
mem_load_completed.l1_miss_any amqyD fd43
mem_load_l3_hit_retired.xsnp_fwd dwA 10d2
mem_load_l3_hit_retired.xsnp_fwd amquyDJ 4d2
mem_load_l3_hit_retired.xsnp_hit ajtuCGH 2d2
mem_load_l3_hit_retired.xsnp_hitm adjtuwACGH 4d2
mem_load_l3_hit_retired.xsnp_miss adjmqtuwyACDGHJ 1d2
mem_load_l3_hit_retired.xsnp_no_fwd admquwyADJ 2d2
mem_load_l3_hit_retired.xsnp_none ajmqtuyCDGHJ 8d2
mem_load_l3_miss_retired.local_dram ajmquyDH 1d3
mem_load_l3_miss_retired.memside_cache wA d3
mem_load_l3_miss_retired.remote_cxl_mem q 10d3
mem_load_l3_miss_retired.remote_dram jmquDH 2d3
mem_load_l3_miss_retired.remote_fwd jmquDH 8d3
mem_load_l3_miss_retired.remote_hitm jmquDH 4d3
mem_load_l3_miss_retired.remote_pmm juD 10d3
mem_load_misc_retired.uc adjmqtuwyACDGHJ 4d4
mem_load_retired.fb_hit adjmqtuwyACDGHJ 40d1
mem_load_retired.l1_hit dwA 100000001d1
mem_load_retired.l1_hit ajmqtuyCDGHJ 1d1
mem_load_retired.l1_hit_l0 dwA 1d1
mem_load_retired.l1_hit_l1 dwA d1
mem_load_retired.l1_miss adjmqtuwyACDGHJ 8d1
mem_load_retired.l2_hit adjmqtuwyACDGHJ 2d1
mem_load_retired.l2_miss adjmqtuwyACDGHJ 10d1
mem_load_retired.l3_hit adjmqtuwyACDGHJ 4d1
mem_load_retired.l3_miss adjmqtuwyACDGHJ 20d1
mem_load_retired.local_cxl_mem q 80d1
mem_load_retired.local_pmm juD 80d1
mem_load_uops_l3_hit_retired.xsnp_hit ghirs 2d2
mem_load_uops_l3_hit_retired.xsnp_hitm ghirs 4d2
mem_load_uops_l3_hit_retired.xsnp_miss ghirs 1d2
mem_load_uops_l3_hit_retired.xsnp_none ghirs 8d2
mem_load_uops_l3_miss_retired.all kpBE ffd3
mem_load_uops_l3_miss_retired.local_dram ghikprsxBE 1d3
mem_load_uops_l3_miss_retired.memside_cache xB 40d3
mem_load_uops_l3_miss_retired.remote_dram his 4d3
mem_load_uops_l3_miss_retired.remote_dram_or_nofwd kE 2d3
mem_load_uops_l3_miss_retired.remote_fwd his 20d3
mem_load_uops_l3_miss_retired.remote_fwd_hitm kE 8d3
mem_load_uops_l3_miss_retired.remote_fwd_nonm kE 4d3
mem_load_uops_l3_miss_retired.remote_hitm his 10d3
mem_load_uops_llc_miss_retired.local_dram x 1d3
mem_load_uops_llc_miss_retired.memside_cache x 40d3
mem_load_uops_misc_retired.l3_hit_snoop_hitm ekzBE 8d4
mem_load_uops_misc_retired.l3_hit_snoop_no_fwd kzB 20d4
mem_load_uops_misc_retired.l3_hit_snoop_with_fwd kzB 10d4
mem_load_uops_misc_retired.local_dram efz 2d4
mem_load_uops_retired.dram_hit bclnoI 80d1
mem_load_uops_retired.hit_lfb ghirs 40d1
mem_load_uops_retired.hitm bclnoI 20d1
mem_load_uops_retired.l1_hit bcefghiklnoprsxzBEI 1d1
mem_load_uops_retired.l1_miss efkpxzBE 40d1
mem_load_uops_retired.l1_miss bcghilnorsI 8d1
mem_load_uops_retired.l2_hit bcefghiklnoprsxzBEI 2d1
mem_load_uops_retired.l2_miss bcghilnorsI 10d1
mem_load_uops_retired.l2_miss efkpxzBE 80d1
mem_load_uops_retired.l3_hit efkpzBE 1cd1
mem_load_uops_retired.l3_hit bcghilrsI 4d1
mem_load_uops_retired.l3_hit_no_snoop ekB 4d1
mem_load_uops_retired.l3_hit_snoop_hit kB 10d1
mem_load_uops_retired.l3_miss ghirs 20d1
mem_load_uops_retired.wcb_hit efpxzE 20d1
mem_load_uops_retired.wcb_hit no 40d1
mem_load_uops_retired_misc.hit_e_f bc 40d2
mem_load_uops_retired_misc.l3_miss bc 20d2
mem_scheduler_block.all bcefkpxzBE 704
mem_scheduler_block.ld_buf bcefkpxzBE 204
mem_scheduler_block.rsv bcefkpxzBE 404
mem_scheduler_block.st_buf bcefkpxzBE 104
mem_store_retired.l2_hit admqwyAD 144
mem_store_retired.memside_cache wA 44
mem_trans_retired.load_latency_gt_1024 admqwyAD 1cd 400
mem_trans_retired.load_latency_gt_128 adghijmqrstuwyACDGHJ 1cd 80
mem_trans_retired.load_latency_gt_16 adghijmqrstuwyACDGHJ 1cd 10
mem_trans_retired.load_latency_gt_2048 dqwyA 1cd 800
mem_trans_retired.load_latency_gt_256 adghijmqrstuwyACDGHJ 1cd 100
mem_trans_retired.load_latency_gt_32 adghijmqrstuwyACDGHJ 1cd 20
mem_trans_retired.load_latency_gt_4 adghijmqrstuwyACDGHJ 1cd 4
mem_trans_retired.load_latency_gt_512 adghijmqrstuwyACDGHJ 1cd 200
mem_trans_retired.load_latency_gt_64 adghijmqrstuwyACDGHJ 1cd 40
mem_trans_retired.load_latency_gt_8 adghijmqrstuwyACDGHJ 1cd 8
mem_trans_retired.store_sample admqwyAD 2cd
mem_uop_retired.any amqyD 3e5
mem_uop_retired.any dwA fe5
mem_uops_retired.all bceklnoxzBEI 83d0
mem_uops_retired.all_loads vF 4004
mem_uops_retired.all_loads bcefghiklnoprsxzBEI 81d0
mem_uops_retired.all_stores vF 8004
mem_uops_retired.all_stores bcefghiklnoprsxzBEI 82d0
mem_uops_retired.dtlb_miss bclnoI 13d0
mem_uops_retired.dtlb_miss_loads bclnoI 11d0
mem_uops_retired.dtlb_miss_loads vF 804
mem_uops_retired.dtlb_miss_stores bclnoI 12d0
mem_uops_retired.hitm vF 2004
mem_uops_retired.l1_miss_loads vF 104
mem_uops_retired.l2_hit_loads vF 204
mem_uops_retired.l2_miss_loads vF 404
mem_uops_retired.load_latency B 5d0 1
mem_uops_retired.load_latency_gt_1024 bcefkpzBE 5d0 400
mem_uops_retired.load_latency_gt_128 bcefkpxzBE 5d0 80
mem_uops_retired.load_latency_gt_16 bcefkpxzBE 5d0 10
mem_uops_retired.load_latency_gt_2048 bcefkpzBE 5d0 800
mem_uops_retired.load_latency_gt_256 bcefkpxzBE 5d0 100
mem_uops_retired.load_latency_gt_32 bcefkpxzBE 5d0 20
mem_uops_retired.load_latency_gt_4 bcefkpxzBE 5d0 4
mem_uops_retired.load_latency_gt_512 bcefkpxzBE 5d0 200
mem_uops_retired.load_latency_gt_64 bcefkpxzBE 5d0 40
mem_uops_retired.load_latency_gt_8 bcefkpxzBE 5d0 8
mem_uops_retired.lock_loads bcefghiklnoprsxzBEI 21d0
mem_uops_retired.mrn_loads ekxB 9d0
mem_uops_retired.mrn_stores ekxB ad0
mem_uops_retired.split bcefklnopxzBEI 43d0
mem_uops_retired.split_loads bcefghiklnoprsxzBEI 41d0
mem_uops_retired.split_stores bcefghiklnoprsxzBEI 42d0
mem_uops_retired.stlb_miss bcefkpxzBE 13d0
mem_uops_retired.stlb_miss_loads bcefghikprsxzBE 11d0
mem_uops_retired.stlb_miss_stores bcefghikprsxzBE 12d0
mem_uops_retired.store_latency bcefkpxzBE 6d0
mem_uops_retired.utlb_miss F 1004
mem_uops_retired.utlb_miss_loads v 1004
memory_activity.cycles_l1d_miss amqyD 2000247
memory_activity.stalls_l1d_miss amqyD 3000347
memory_activity.stalls_l2_miss amqyD 5000547
memory_activity.stalls_l3_miss amqyD 9000947
memory_disambiguation.history_reset GH 109
memory_error QRSTUWX 1a
memory_stalls.l1 dwA 146
memory_stalls.l2 dwA 246
memory_stalls.l3 dwA 446
memory_stalls.mem dwA 846
misalign_mem_ref.load_page_split efklnopxzBEI 213
misalign_mem_ref.loads ghirs 105
misalign_mem_ref.store_page_split efklnopxzBEI 413
misalign_mem_ref.stores ghirs 205
misc2_retired.lfence admqwyAD 20e0
misc_retired.lbr_inserts bcdefkpwxzABE 1e4
misc_retired.lbr_inserts amqtuyCDJ 20cc
misc_retired.pause_inst tuCJ 40cc
misc_retired1.cl_inst bcefkpxzBE ffe0
misc_retired1.lfence bcefkpxzBE 2e0
misc_retired1.rdpmc_rdtsc_p ex 1e0
misc_retired1.wrmsr ex e0
misc_retired2.fault_all ex e1
misc_retired2.intel_pt_clears ex 2e1
misc_retired2.keylocker_access bckpxzBE 10e1
misc_retired2.keylocker_miss bckpxzBE 11e1
misc_retired2.uli_delivery ex 8e1
misc_retired2.uli_senduipi ex 9e1
misc_retired2.vm_exit ex 1e1
mmu_d_otb_alloc WX d800
mmu_d_s1_walk_cache_lookup X d807
mmu_d_s1_walk_cache_refill X d808
mmu_d_s1_walk_fault WX d80b
mmu_d_s2_walk_cache_lookup X d809
mmu_d_s2_walk_cache_refill X d80a
mmu_d_s2_walk_fault WX d80c
mmu_d_trans_cache_hit_s1l0_walk X d803
mmu_d_trans_cache_hit_s1l1_walk X d802
mmu_d_trans_cache_hit_s1l2_walk X d801
mmu_d_trans_cache_hit_s2l0_walk X d806
mmu_d_trans_cache_hit_s2l1_walk X d805
mmu_d_trans_cache_hit_s2l2_walk X d804
mmu_d_walk_steps WX d80d
mmu_i_otb_alloc WX d900
mmu_i_s1_walk_cache_lookup X d907
mmu_i_s1_walk_cache_refill X d908
mmu_i_s1_walk_fault WX d90b
mmu_i_s2_walk_cache_lookup X d909
mmu_i_s2_walk_cache_refill X d90a
mmu_i_s2_walk_fault WX d90c
mmu_i_trans_cache_hit_s1l0_walk X d903
mmu_i_trans_cache_hit_s1l1_walk X d902
mmu_i_trans_cache_hit_s1l2_walk X d901
mmu_i_trans_cache_hit_s2l0_walk X d906
mmu_i_trans_cache_hit_s2l1_walk X d905
mmu_i_trans_cache_hit_s2l2_walk X d904
mmu_i_walk_steps WX d90d
move_elimination.int_eliminated ghirs 158
move_elimination.int_not_eliminated ghirs 458
move_elimination.simd_eliminated ghirs 258
move_elimination.simd_not_eliminated ghirs 858
ms_decoded.ms_busy efkpxzBE 4e7
ms_decoded.ms_entry eknovxBF 1e7
ms_decoded.nano_code ex 2e7
msc_etm_commit_stall X da00
msc_etm_extout0 WX 141
msc_etm_extout1 WX 142
msc_etm_extout2 WX 143
msc_etm_extout3 WX 144
no_alloc_cycles.all F 3fca
no_alloc_cycles.all v 7fca
no_alloc_cycles.mispredicts vF 4ca
no_alloc_cycles.not_delivered F 50ca
no_alloc_cycles.not_delivered v 90ca
no_alloc_cycles.rat_stall vF 20ca
no_alloc_cycles.rob_full vF 1ca
nop_spec W 100
ocr.all_code_rd.any_response lI 1b7 10044
ocr.all_code_rd.dram lI 1b7 184000044
ocr.all_code_rd.l3_hit lI 1b7 1f803c0044
ocr.all_code_rd.l3_hit.snoop_hit_no_fwd lI 1b7 4003c0044
ocr.all_code_rd.l3_hit.snoop_hit_with_fwd lI 1b7 8003c0044
ocr.all_code_rd.l3_hit.snoop_hitm lI 1b7 10003c0044
ocr.all_code_rd.l3_hit.snoop_miss lI 1b7 2003c0044
ocr.all_code_rd.l3_hit.snoop_not_needed lI 1b7 1003c0044
ocr.all_code_rd.l3_miss lI 1b7 2184000044
ocr.all_code_rd.l3_miss_local lI 1b7 2184000044
ocr.all_code_rd.local_dram lI 1b7 184000044
ocr.all_code_rd.outstanding lI 1b7 8000000000000044
ocr.all_data_rd.any_response j 1b7 10491
ocr.all_data_rd.l3_hit.any_snoop j 1b7 3f803c0491
ocr.all_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0491
ocr.all_data_rd.l3_hit.hit_other_core_no_fwd j 1b7 4003c0491
ocr.all_data_rd.l3_hit.hitm_other_core j 1b7 10003c0491
ocr.all_data_rd.l3_hit.no_snoop_needed j 1b7 1003c0491
ocr.all_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0491
ocr.all_data_rd.l3_hit.snoop_miss j 1b7 2003c0491
ocr.all_data_rd.l3_hit.snoop_none j 1b7 803c0491
ocr.all_data_rd.l3_hit_e.any_snoop j 1b7 3f80080491
ocr.all_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080491
ocr.all_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080491
ocr.all_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080491
ocr.all_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080491
ocr.all_data_rd.l3_hit_e.snoop_miss j 1b7 200080491
ocr.all_data_rd.l3_hit_e.snoop_none j 1b7 80080491
ocr.all_data_rd.l3_hit_f.any_snoop j 1b7 3f80200491
ocr.all_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200491
ocr.all_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200491
ocr.all_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200491
ocr.all_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200491
ocr.all_data_rd.l3_hit_f.snoop_miss j 1b7 200200491
ocr.all_data_rd.l3_hit_f.snoop_none j 1b7 80200491
ocr.all_data_rd.l3_hit_m.any_snoop j 1b7 3f80040491
ocr.all_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040491
ocr.all_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040491
ocr.all_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040491
ocr.all_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040491
ocr.all_data_rd.l3_hit_m.snoop_miss j 1b7 200040491
ocr.all_data_rd.l3_hit_m.snoop_none j 1b7 80040491
ocr.all_data_rd.l3_hit_s.any_snoop j 1b7 3f80100491
ocr.all_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100491
ocr.all_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100491
ocr.all_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100491
ocr.all_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100491
ocr.all_data_rd.l3_hit_s.snoop_miss j 1b7 200100491
ocr.all_data_rd.l3_hit_s.snoop_none j 1b7 80100491
ocr.all_data_rd.l3_miss.any_snoop j 1b7 3fbc000491
ocr.all_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000491
ocr.all_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000491
ocr.all_data_rd.l3_miss.hitm_other_core j 1b7 103c000491
ocr.all_data_rd.l3_miss.no_snoop_needed j 1b7 13c000491
ocr.all_data_rd.l3_miss.remote_hit_forward j 1b7 83fc00491
ocr.all_data_rd.l3_miss.remote_hitm j 1b7 103fc00491
ocr.all_data_rd.l3_miss.snoop_miss j 1b7 23c000491
ocr.all_data_rd.l3_miss.snoop_none j 1b7 bc000491
ocr.all_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000491
ocr.all_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000491
ocr.all_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000491
ocr.all_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000491
ocr.all_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000491
ocr.all_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000491
ocr.all_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000491
ocr.all_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000491
ocr.all_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800491
ocr.all_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000491
ocr.all_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000491
ocr.all_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000491
ocr.all_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000491
ocr.all_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000491
ocr.all_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000491
ocr.all_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000491
ocr.all_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400491
ocr.all_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400491
ocr.all_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400491
ocr.all_data_rd.supplier_none.any_snoop j 1b7 3f80020491
ocr.all_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020491
ocr.all_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020491
ocr.all_data_rd.supplier_none.hitm_other_core j 1b7 1000020491
ocr.all_data_rd.supplier_none.no_snoop_needed j 1b7 100020491
ocr.all_data_rd.supplier_none.snoop_miss j 1b7 200020491
ocr.all_data_rd.supplier_none.snoop_none j 1b7 80020491
ocr.all_pf_data_rd.any_response j 1b7 10490
ocr.all_pf_data_rd.l3_hit.any_snoop j 1b7 3f803c0490
ocr.all_pf_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0490
ocr.all_pf_data_rd.l3_hit.hit_other_core_no_fwd j 1b7 4003c0490
ocr.all_pf_data_rd.l3_hit.hitm_other_core j 1b7 10003c0490
ocr.all_pf_data_rd.l3_hit.no_snoop_needed j 1b7 1003c0490
ocr.all_pf_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0490
ocr.all_pf_data_rd.l3_hit.snoop_miss j 1b7 2003c0490
ocr.all_pf_data_rd.l3_hit.snoop_none j 1b7 803c0490
ocr.all_pf_data_rd.l3_hit_e.any_snoop j 1b7 3f80080490
ocr.all_pf_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080490
ocr.all_pf_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080490
ocr.all_pf_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080490
ocr.all_pf_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080490
ocr.all_pf_data_rd.l3_hit_e.snoop_miss j 1b7 200080490
ocr.all_pf_data_rd.l3_hit_e.snoop_none j 1b7 80080490
ocr.all_pf_data_rd.l3_hit_f.any_snoop j 1b7 3f80200490
ocr.all_pf_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200490
ocr.all_pf_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200490
ocr.all_pf_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200490
ocr.all_pf_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200490
ocr.all_pf_data_rd.l3_hit_f.snoop_miss j 1b7 200200490
ocr.all_pf_data_rd.l3_hit_f.snoop_none j 1b7 80200490
ocr.all_pf_data_rd.l3_hit_m.any_snoop j 1b7 3f80040490
ocr.all_pf_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040490
ocr.all_pf_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040490
ocr.all_pf_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040490
ocr.all_pf_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040490
ocr.all_pf_data_rd.l3_hit_m.snoop_miss j 1b7 200040490
ocr.all_pf_data_rd.l3_hit_m.snoop_none j 1b7 80040490
ocr.all_pf_data_rd.l3_hit_s.any_snoop j 1b7 3f80100490
ocr.all_pf_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100490
ocr.all_pf_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100490
ocr.all_pf_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100490
ocr.all_pf_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100490
ocr.all_pf_data_rd.l3_hit_s.snoop_miss j 1b7 200100490
ocr.all_pf_data_rd.l3_hit_s.snoop_none j 1b7 80100490
ocr.all_pf_data_rd.l3_miss.any_snoop j 1b7 3fbc000490
ocr.all_pf_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000490
ocr.all_pf_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000490
ocr.all_pf_data_rd.l3_miss.hitm_other_core j 1b7 103c000490
ocr.all_pf_data_rd.l3_miss.no_snoop_needed j 1b7 13c000490
ocr.all_pf_data_rd.l3_miss.remote_hit_forward j 1b7 83fc00490
ocr.all_pf_data_rd.l3_miss.remote_hitm j 1b7 103fc00490
ocr.all_pf_data_rd.l3_miss.snoop_miss j 1b7 23c000490
ocr.all_pf_data_rd.l3_miss.snoop_none j 1b7 bc000490
ocr.all_pf_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000490
ocr.all_pf_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000490
ocr.all_pf_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000490
ocr.all_pf_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000490
ocr.all_pf_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000490
ocr.all_pf_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000490
ocr.all_pf_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000490
ocr.all_pf_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000490
ocr.all_pf_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000490
ocr.all_pf_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000490
ocr.all_pf_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400490
ocr.all_pf_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400490
ocr.all_pf_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400490
ocr.all_pf_data_rd.supplier_none.any_snoop j 1b7 3f80020490
ocr.all_pf_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020490
ocr.all_pf_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020490
ocr.all_pf_data_rd.supplier_none.hitm_other_core j 1b7 1000020490
ocr.all_pf_data_rd.supplier_none.no_snoop_needed j 1b7 100020490
ocr.all_pf_data_rd.supplier_none.snoop_miss j 1b7 200020490
ocr.all_pf_data_rd.supplier_none.snoop_none j 1b7 80020490
ocr.all_pf_rfo.any_response j 1b7 10120
ocr.all_pf_rfo.l3_hit.any_snoop j 1b7 3f803c0120
ocr.all_pf_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0120
ocr.all_pf_rfo.l3_hit.hit_other_core_no_fwd j 1b7 4003c0120
ocr.all_pf_rfo.l3_hit.hitm_other_core j 1b7 10003c0120
ocr.all_pf_rfo.l3_hit.no_snoop_needed j 1b7 1003c0120
ocr.all_pf_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0120
ocr.all_pf_rfo.l3_hit.snoop_miss j 1b7 2003c0120
ocr.all_pf_rfo.l3_hit.snoop_none j 1b7 803c0120
ocr.all_pf_rfo.l3_hit_e.any_snoop j 1b7 3f80080120
ocr.all_pf_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080120
ocr.all_pf_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080120
ocr.all_pf_rfo.l3_hit_e.hitm_other_core j 1b7 1000080120
ocr.all_pf_rfo.l3_hit_e.no_snoop_needed j 1b7 100080120
ocr.all_pf_rfo.l3_hit_e.snoop_miss j 1b7 200080120
ocr.all_pf_rfo.l3_hit_e.snoop_none j 1b7 80080120
ocr.all_pf_rfo.l3_hit_f.any_snoop j 1b7 3f80200120
ocr.all_pf_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200120
ocr.all_pf_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200120
ocr.all_pf_rfo.l3_hit_f.hitm_other_core j 1b7 1000200120
ocr.all_pf_rfo.l3_hit_f.no_snoop_needed j 1b7 100200120
ocr.all_pf_rfo.l3_hit_f.snoop_miss j 1b7 200200120
ocr.all_pf_rfo.l3_hit_f.snoop_none j 1b7 80200120
ocr.all_pf_rfo.l3_hit_m.any_snoop j 1b7 3f80040120
ocr.all_pf_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040120
ocr.all_pf_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040120
ocr.all_pf_rfo.l3_hit_m.hitm_other_core j 1b7 1000040120
ocr.all_pf_rfo.l3_hit_m.no_snoop_needed j 1b7 100040120
ocr.all_pf_rfo.l3_hit_m.snoop_miss j 1b7 200040120
ocr.all_pf_rfo.l3_hit_m.snoop_none j 1b7 80040120
ocr.all_pf_rfo.l3_hit_s.any_snoop j 1b7 3f80100120
ocr.all_pf_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100120
ocr.all_pf_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100120
ocr.all_pf_rfo.l3_hit_s.hitm_other_core j 1b7 1000100120
ocr.all_pf_rfo.l3_hit_s.no_snoop_needed j 1b7 100100120
ocr.all_pf_rfo.l3_hit_s.snoop_miss j 1b7 200100120
ocr.all_pf_rfo.l3_hit_s.snoop_none j 1b7 80100120
ocr.all_pf_rfo.l3_miss.any_snoop j 1b7 3fbc000120
ocr.all_pf_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000120
ocr.all_pf_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000120
ocr.all_pf_rfo.l3_miss.hitm_other_core j 1b7 103c000120
ocr.all_pf_rfo.l3_miss.no_snoop_needed j 1b7 13c000120
ocr.all_pf_rfo.l3_miss.remote_hit_forward j 1b7 83fc00120
ocr.all_pf_rfo.l3_miss.remote_hitm j 1b7 103fc00120
ocr.all_pf_rfo.l3_miss.snoop_miss j 1b7 23c000120
ocr.all_pf_rfo.l3_miss.snoop_none j 1b7 bc000120
ocr.all_pf_rfo.l3_miss_local_dram.any_snoop j 1b7 3f84000120
ocr.all_pf_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000120
ocr.all_pf_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000120
ocr.all_pf_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000120
ocr.all_pf_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000120
ocr.all_pf_rfo.l3_miss_local_dram.snoop_miss j 1b7 204000120
ocr.all_pf_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000120
ocr.all_pf_rfo.l3_miss_local_dram.snoop_none j 1b7 84000120
ocr.all_pf_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000120
ocr.all_pf_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000120
ocr.all_pf_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400120
ocr.all_pf_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400120
ocr.all_pf_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400120
ocr.all_pf_rfo.supplier_none.any_snoop j 1b7 3f80020120
ocr.all_pf_rfo.supplier_none.hit_other_core_fwd j 1b7 800020120
ocr.all_pf_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020120
ocr.all_pf_rfo.supplier_none.hitm_other_core j 1b7 1000020120
ocr.all_pf_rfo.supplier_none.no_snoop_needed j 1b7 100020120
ocr.all_pf_rfo.supplier_none.snoop_miss j 1b7 200020120
ocr.all_pf_rfo.supplier_none.snoop_none j 1b7 80020120
ocr.all_reads.any_response j 1b7 107f7
ocr.all_reads.l3_hit.any_snoop j 1b7 3f803c07f7
ocr.all_reads.l3_hit.hit_other_core_fwd j 1b7 8003c07f7
ocr.all_reads.l3_hit.hit_other_core_no_fwd j 1b7 4003c07f7
ocr.all_reads.l3_hit.hitm_other_core j 1b7 10003c07f7
ocr.all_reads.l3_hit.no_snoop_needed j 1b7 1003c07f7
ocr.all_reads.l3_hit.snoop_hit_with_fwd j 1b7 8007c07f7
ocr.all_reads.l3_hit.snoop_miss j 1b7 2003c07f7
ocr.all_reads.l3_hit.snoop_none j 1b7 803c07f7
ocr.all_reads.l3_hit_e.any_snoop j 1b7 3f800807f7
ocr.all_reads.l3_hit_e.hit_other_core_fwd j 1b7 8000807f7
ocr.all_reads.l3_hit_e.hit_other_core_no_fwd j 1b7 4000807f7
ocr.all_reads.l3_hit_e.hitm_other_core j 1b7 10000807f7
ocr.all_reads.l3_hit_e.no_snoop_needed j 1b7 1000807f7
ocr.all_reads.l3_hit_e.snoop_miss j 1b7 2000807f7
ocr.all_reads.l3_hit_e.snoop_none j 1b7 800807f7
ocr.all_reads.l3_hit_f.any_snoop j 1b7 3f802007f7
ocr.all_reads.l3_hit_f.hit_other_core_fwd j 1b7 8002007f7
ocr.all_reads.l3_hit_f.hit_other_core_no_fwd j 1b7 4002007f7
ocr.all_reads.l3_hit_f.hitm_other_core j 1b7 10002007f7
ocr.all_reads.l3_hit_f.no_snoop_needed j 1b7 1002007f7
ocr.all_reads.l3_hit_f.snoop_miss j 1b7 2002007f7
ocr.all_reads.l3_hit_f.snoop_none j 1b7 802007f7
ocr.all_reads.l3_hit_m.any_snoop j 1b7 3f800407f7
ocr.all_reads.l3_hit_m.hit_other_core_fwd j 1b7 8000407f7
ocr.all_reads.l3_hit_m.hit_other_core_no_fwd j 1b7 4000407f7
ocr.all_reads.l3_hit_m.hitm_other_core j 1b7 10000407f7
ocr.all_reads.l3_hit_m.no_snoop_needed j 1b7 1000407f7
ocr.all_reads.l3_hit_m.snoop_miss j 1b7 2000407f7
ocr.all_reads.l3_hit_m.snoop_none j 1b7 800407f7
ocr.all_reads.l3_hit_s.any_snoop j 1b7 3f801007f7
ocr.all_reads.l3_hit_s.hit_other_core_fwd j 1b7 8001007f7
ocr.all_reads.l3_hit_s.hit_other_core_no_fwd j 1b7 4001007f7
ocr.all_reads.l3_hit_s.hitm_other_core j 1b7 10001007f7
ocr.all_reads.l3_hit_s.no_snoop_needed j 1b7 1001007f7
ocr.all_reads.l3_hit_s.snoop_miss j 1b7 2001007f7
ocr.all_reads.l3_hit_s.snoop_none j 1b7 801007f7
ocr.all_reads.l3_miss.any_snoop j 1b7 3fbc0007f7
ocr.all_reads.l3_miss.hit_other_core_fwd j 1b7 83c0007f7
ocr.all_reads.l3_miss.hit_other_core_no_fwd j 1b7 43c0007f7
ocr.all_reads.l3_miss.hitm_other_core j 1b7 103c0007f7
ocr.all_reads.l3_miss.no_snoop_needed j 1b7 13c0007f7
ocr.all_reads.l3_miss.remote_hit_forward j 1b7 83fc007f7
ocr.all_reads.l3_miss.remote_hitm j 1b7 103fc007f7
ocr.all_reads.l3_miss.snoop_miss j 1b7 23c0007f7
ocr.all_reads.l3_miss.snoop_none j 1b7 bc0007f7
ocr.all_reads.l3_miss_local_dram.any_snoop j 1b7 3f840007f7
ocr.all_reads.l3_miss_local_dram.hit_other_core_fwd j 1b7 8040007f7
ocr.all_reads.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 4040007f7
ocr.all_reads.l3_miss_local_dram.hitm_other_core j 1b7 10040007f7
ocr.all_reads.l3_miss_local_dram.no_snoop_needed j 1b7 1040007f7
ocr.all_reads.l3_miss_local_dram.snoop_miss j 1b7 2040007f7
ocr.all_reads.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 6040007f7
ocr.all_reads.l3_miss_local_dram.snoop_none j 1b7 840007f7
ocr.all_reads.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b8007f7
ocr.all_reads.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f900007f7
ocr.all_reads.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 8100007f7
ocr.all_reads.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 4100007f7
ocr.all_reads.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 10100007f7
ocr.all_reads.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 1100007f7
ocr.all_reads.l3_miss_remote_hop1_dram.snoop_miss j 1b7 2100007f7
ocr.all_reads.l3_miss_remote_hop1_dram.snoop_none j 1b7 900007f7
ocr.all_reads.pmm_hit_local_pmm.any_snoop j 1b7 3f804007f7
ocr.all_reads.pmm_hit_local_pmm.snoop_none j 1b7 804007f7
ocr.all_reads.pmm_hit_local_pmm.snoop_not_needed j 1b7 1004007f7
ocr.all_reads.supplier_none.any_snoop j 1b7 3f800207f7
ocr.all_reads.supplier_none.hit_other_core_fwd j 1b7 8000207f7
ocr.all_reads.supplier_none.hit_other_core_no_fwd j 1b7 4000207f7
ocr.all_reads.supplier_none.hitm_other_core j 1b7 10000207f7
ocr.all_reads.supplier_none.no_snoop_needed j 1b7 1000207f7
ocr.all_reads.supplier_none.snoop_miss j 1b7 2000207f7
ocr.all_reads.supplier_none.snoop_none j 1b7 800207f7
ocr.all_requests.any_response x 1b7 ff0000001dfff
ocr.all_rfo.any_response j 1b7 10122
ocr.all_rfo.l3_hit.any_snoop j 1b7 3f803c0122
ocr.all_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0122
ocr.all_rfo.l3_hit.hit_other_core_no_fwd j 1b7 4003c0122
ocr.all_rfo.l3_hit.hitm_other_core j 1b7 10003c0122
ocr.all_rfo.l3_hit.no_snoop_needed j 1b7 1003c0122
ocr.all_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0122
ocr.all_rfo.l3_hit.snoop_miss j 1b7 2003c0122
ocr.all_rfo.l3_hit.snoop_none j 1b7 803c0122
ocr.all_rfo.l3_hit_e.any_snoop j 1b7 3f80080122
ocr.all_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080122
ocr.all_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080122
ocr.all_rfo.l3_hit_e.hitm_other_core j 1b7 1000080122
ocr.all_rfo.l3_hit_e.no_snoop_needed j 1b7 100080122
ocr.all_rfo.l3_hit_e.snoop_miss j 1b7 200080122
ocr.all_rfo.l3_hit_e.snoop_none j 1b7 80080122
ocr.all_rfo.l3_hit_f.any_snoop j 1b7 3f80200122
ocr.all_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200122
ocr.all_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200122
ocr.all_rfo.l3_hit_f.hitm_other_core j 1b7 1000200122
ocr.all_rfo.l3_hit_f.no_snoop_needed j 1b7 100200122
ocr.all_rfo.l3_hit_f.snoop_miss j 1b7 200200122
ocr.all_rfo.l3_hit_f.snoop_none j 1b7 80200122
ocr.all_rfo.l3_hit_m.any_snoop j 1b7 3f80040122
ocr.all_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040122
ocr.all_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040122
ocr.all_rfo.l3_hit_m.hitm_other_core j 1b7 1000040122
ocr.all_rfo.l3_hit_m.no_snoop_needed j 1b7 100040122
ocr.all_rfo.l3_hit_m.snoop_miss j 1b7 200040122
ocr.all_rfo.l3_hit_m.snoop_none j 1b7 80040122
ocr.all_rfo.l3_hit_s.any_snoop j 1b7 3f80100122
ocr.all_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100122
ocr.all_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100122
ocr.all_rfo.l3_hit_s.hitm_other_core j 1b7 1000100122
ocr.all_rfo.l3_hit_s.no_snoop_needed j 1b7 100100122
ocr.all_rfo.l3_hit_s.snoop_miss j 1b7 200100122
ocr.all_rfo.l3_hit_s.snoop_none j 1b7 80100122
ocr.all_rfo.l3_miss.any_snoop j 1b7 3fbc000122
ocr.all_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000122
ocr.all_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000122
ocr.all_rfo.l3_miss.hitm_other_core j 1b7 103c000122
ocr.all_rfo.l3_miss.no_snoop_needed j 1b7 13c000122
ocr.all_rfo.l3_miss.remote_hit_forward j 1b7 83fc00122
ocr.all_rfo.l3_miss.remote_hitm j 1b7 103fc00122
ocr.all_rfo.l3_miss.snoop_miss j 1b7 23c000122
ocr.all_rfo.l3_miss.snoop_none j 1b7 bc000122
ocr.all_rfo.l3_miss_local_dram.any_snoop j 1b7 3f84000122
ocr.all_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000122
ocr.all_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000122
ocr.all_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000122
ocr.all_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000122
ocr.all_rfo.l3_miss_local_dram.snoop_miss j 1b7 204000122
ocr.all_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000122
ocr.all_rfo.l3_miss_local_dram.snoop_none j 1b7 84000122
ocr.all_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800122
ocr.all_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000122
ocr.all_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000122
ocr.all_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000122
ocr.all_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000122
ocr.all_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000122
ocr.all_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000122
ocr.all_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000122
ocr.all_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400122
ocr.all_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400122
ocr.all_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400122
ocr.all_rfo.supplier_none.any_snoop j 1b7 3f80020122
ocr.all_rfo.supplier_none.hit_other_core_fwd j 1b7 800020122
ocr.all_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020122
ocr.all_rfo.supplier_none.hitm_other_core j 1b7 1000020122
ocr.all_rfo.supplier_none.no_snoop_needed j 1b7 100020122
ocr.all_rfo.supplier_none.snoop_miss j 1b7 200020122
ocr.all_rfo.supplier_none.snoop_none j 1b7 80020122
ocr.corewb_m.any_response bcx 1b7 10008
ocr.corewb_m.any_response lI 1b7 3000000010000
ocr.corewb_m.l3_hit a 12a 1f803c0008
ocr.corewb_m.l3_hit y 12a 3f803c0008
ocr.corewb_m.l3_hit dwA 12a 7e001e00008
ocr.corewb_m.l3_hit lI 1b7 3001f803c0000
ocr.corewb_m.l3_miss lI 1b7 3002184000000
ocr.corewb_m.l3_miss_local lI 1b7 3002184000000
ocr.corewb_m.outstanding lI 1b7 8003000000000000
ocr.corewb_nonm.any_response x 1b7 11000
ocr.corewb_nonm.l3_hit a 12a 1f803c1000
ocr.corewb_nonm.l3_hit y 12a 3f803c1000
ocr.corewb_nonm.l3_hit dwA 12a 7e001e01000
ocr.demand_code_rd.any_response mqD 12a 10004
ocr.demand_code_rd.any_response bcjltuxzCI 1b7 10004
ocr.demand_code_rd.dram mqD 12a 73c000004
ocr.demand_code_rd.dram ltzCI 1b7 184000004
ocr.demand_code_rd.dram x 1b7 1fbc000004
ocr.demand_code_rd.dram u 1b7 73c000004
ocr.demand_code_rd.dram bc 1b7 784000004
ocr.demand_code_rd.l3_hit mqD 12a 3f803c0004
ocr.demand_code_rd.l3_hit bclI 1b7 1f803c0004
ocr.demand_code_rd.l3_hit uz 1b7 3f803c0004
ocr.demand_code_rd.l3_hit.any tC 1b7 3fc03c0004
ocr.demand_code_rd.l3_hit.any_snoop j 1b7 3f803c0004
ocr.demand_code_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0004
ocr.demand_code_rd.l3_hit.hit_other_core_no_fwd j 1b7 4003c0004
ocr.demand_code_rd.l3_hit.hitm_other_core j 1b7 10003c0004
ocr.demand_code_rd.l3_hit.no_snoop_needed j 1b7 1003c0004
ocr.demand_code_rd.l3_hit.snoop_hit_no_fwd bcltzCI 1b7 4003c0004
ocr.demand_code_rd.l3_hit.snoop_hit_with_fwd bclzI 1b7 8003c0004
ocr.demand_code_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0004
ocr.demand_code_rd.l3_hit.snoop_hitm mqD 12a 10003c0004
ocr.demand_code_rd.l3_hit.snoop_hitm bcltuzCI 1b7 10003c0004
ocr.demand_code_rd.l3_hit.snoop_miss jltCI 1b7 2003c0004
ocr.demand_code_rd.l3_hit.snoop_none j 1b7 803c0004
ocr.demand_code_rd.l3_hit.snoop_not_needed ltCI 1b7 1003c0004
ocr.demand_code_rd.l3_hit.snoop_sent tC 1b7 1e003c0004
ocr.demand_code_rd.l3_hit_e.any_snoop j 1b7 3f80080004
ocr.demand_code_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080004
ocr.demand_code_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080004
ocr.demand_code_rd.l3_hit_e.hitm_other_core j 1b7 1000080004
ocr.demand_code_rd.l3_hit_e.no_snoop_needed j 1b7 100080004
ocr.demand_code_rd.l3_hit_e.snoop_miss j 1b7 200080004
ocr.demand_code_rd.l3_hit_e.snoop_none j 1b7 80080004
ocr.demand_code_rd.l3_hit_f.any_snoop j 1b7 3f80200004
ocr.demand_code_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200004
ocr.demand_code_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200004
ocr.demand_code_rd.l3_hit_f.hitm_other_core j 1b7 1000200004
ocr.demand_code_rd.l3_hit_f.no_snoop_needed j 1b7 100200004
ocr.demand_code_rd.l3_hit_f.snoop_miss j 1b7 200200004
ocr.demand_code_rd.l3_hit_f.snoop_none j 1b7 80200004
ocr.demand_code_rd.l3_hit_m.any_snoop j 1b7 3f80040004
ocr.demand_code_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040004
ocr.demand_code_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040004
ocr.demand_code_rd.l3_hit_m.hitm_other_core j 1b7 1000040004
ocr.demand_code_rd.l3_hit_m.no_snoop_needed j 1b7 100040004
ocr.demand_code_rd.l3_hit_m.snoop_miss j 1b7 200040004
ocr.demand_code_rd.l3_hit_m.snoop_none j 1b7 80040004
ocr.demand_code_rd.l3_hit_s.any_snoop j 1b7 3f80100004
ocr.demand_code_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100004
ocr.demand_code_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100004
ocr.demand_code_rd.l3_hit_s.hitm_other_core j 1b7 1000100004
ocr.demand_code_rd.l3_hit_s.no_snoop_needed j 1b7 100100004
ocr.demand_code_rd.l3_hit_s.snoop_miss j 1b7 200100004
ocr.demand_code_rd.l3_hit_s.snoop_none j 1b7 80100004
ocr.demand_code_rd.l3_miss mqD 12a 3fbfc00004
ocr.demand_code_rd.l3_miss x 1b7 13fbfc00004
ocr.demand_code_rd.l3_miss lI 1b7 2184000004
ocr.demand_code_rd.l3_miss bc 1b7 3f84400004
ocr.demand_code_rd.l3_miss uz 1b7 3fbfc00004
ocr.demand_code_rd.l3_miss tC 1b7 3fffc00004
ocr.demand_code_rd.l3_miss.any_snoop j 1b7 3fbc000004
ocr.demand_code_rd.l3_miss.hit_other_core_fwd j 1b7 83c000004
ocr.demand_code_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000004
ocr.demand_code_rd.l3_miss.hitm_other_core j 1b7 103c000004
ocr.demand_code_rd.l3_miss.no_snoop_needed j 1b7 13c000004
ocr.demand_code_rd.l3_miss.remote_hit_forward j 1b7 83fc00004
ocr.demand_code_rd.l3_miss.remote_hitm j 1b7 103fc00004
ocr.demand_code_rd.l3_miss.snoop_miss j 1b7 23c000004
ocr.demand_code_rd.l3_miss.snoop_none j 1b7 bc000004
ocr.demand_code_rd.l3_miss_local lI 1b7 2184000004
ocr.demand_code_rd.l3_miss_local u 1b7 3f84400004
ocr.demand_code_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000004
ocr.demand_code_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000004
ocr.demand_code_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000004
ocr.demand_code_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000004
ocr.demand_code_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000004
ocr.demand_code_rd.l3_miss_local_dram.snoop_miss j 1b7 204000004
ocr.demand_code_rd.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000004
ocr.demand_code_rd.l3_miss_local_dram.snoop_none j 1b7 84000004
ocr.demand_code_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000004
ocr.demand_code_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000004
ocr.demand_code_rd.local_dram mqD 12a 104000004
ocr.demand_code_rd.local_dram u 1b7 104000004
ocr.demand_code_rd.local_dram ltCI 1b7 184000004
ocr.demand_code_rd.memside_cache x 1b7 11f80000004
ocr.demand_code_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400004
ocr.demand_code_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400004
ocr.demand_code_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400004
ocr.demand_code_rd.snc_cache.hit_with_fwd mD 12a 808000004
ocr.demand_code_rd.snc_cache.hit_with_fwd u 1b7 808000004
ocr.demand_code_rd.snc_cache.hitm mD 12a 1008000004
ocr.demand_code_rd.snc_cache.hitm u 1b7 1008000004
ocr.demand_code_rd.snc_dram mD 12a 708000004
ocr.demand_code_rd.snc_dram u 1b7 708000004
ocr.demand_code_rd.supplier_none.any_snoop j 1b7 3f80020004
ocr.demand_code_rd.supplier_none.hit_other_core_fwd j 1b7 800020004
ocr.demand_code_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020004
ocr.demand_code_rd.supplier_none.hitm_other_core j 1b7 1000020004
ocr.demand_code_rd.supplier_none.no_snoop_needed j 1b7 100020004
ocr.demand_code_rd.supplier_none.snoop_miss j 1b7 200020004
ocr.demand_code_rd.supplier_none.snoop_none j 1b7 80020004
ocr.demand_data_and_l1pf_rd.any_response lI 1b7 10001
ocr.demand_data_and_l1pf_rd.dram lI 1b7 184000001
ocr.demand_data_and_l1pf_rd.l3_hit lI 1b7 1f803c0001
ocr.demand_data_and_l1pf_rd.l3_hit.snoop_hit_no_fwd lI 1b7 4003c0001
ocr.demand_data_and_l1pf_rd.l3_hit.snoop_hit_with_fwd lI 1b7 8003c0001
ocr.demand_data_and_l1pf_rd.l3_hit.snoop_hitm lI 1b7 10003c0001
ocr.demand_data_and_l1pf_rd.l3_hit.snoop_miss lI 1b7 2003c0001
ocr.demand_data_and_l1pf_rd.l3_hit.snoop_not_needed lI 1b7 1003c0001
ocr.demand_data_and_l1pf_rd.l3_miss lI 1b7 2184000001
ocr.demand_data_and_l1pf_rd.l3_miss_local lI 1b7 2184000001
ocr.demand_data_and_l1pf_rd.local_dram lI 1b7 184000001
ocr.demand_data_and_l1pf_rd.outstanding lI 1b7 8000000000000001
ocr.demand_data_rd.any_response admqwyAD 12a 10001
ocr.demand_data_rd.any_response bcjklptuxzBCEI 1b7 10001
ocr.demand_data_rd.cxl_mem q 12a 703c00001
ocr.demand_data_rd.dram ay 12a 184000001
ocr.demand_data_rd.dram dwA 12a 1e780000001
ocr.demand_data_rd.dram mqD 12a 73c000001
ocr.demand_data_rd.dram ltzCI 1b7 184000001
ocr.demand_data_rd.dram x 1b7 1fbc000001
ocr.demand_data_rd.dram u 1b7 73c000001
ocr.demand_data_rd.dram bc 1b7 784000001
ocr.demand_data_rd.dram B 1b7 7bc000001
ocr.demand_data_rd.l3_hit mqD 12a 3f803c0001
ocr.demand_data_rd.l3_hit bclI 1b7 1f803c0001
ocr.demand_data_rd.l3_hit uz 1b7 3f803c0001
ocr.demand_data_rd.l3_hit.any tC 1b7 3fc03c0001
ocr.demand_data_rd.l3_hit.any_snoop j 1b7 3f803c0001
ocr.demand_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0001
ocr.demand_data_rd.l3_hit.hit_other_core_no_fwd j 1b7 4003c0001
ocr.demand_data_rd.l3_hit.hitm_other_core j 1b7 10003c0001
ocr.demand_data_rd.l3_hit.no_snoop_needed j 1b7 1003c0001
ocr.demand_data_rd.l3_hit.snoop_hit_no_fwd mqD 12a 4003c0001
ocr.demand_data_rd.l3_hit.snoop_hit_no_fwd bcltuzCI 1b7 4003c0001
ocr.demand_data_rd.l3_hit.snoop_hit_with_fwd dwA 12a 20001e00001
ocr.demand_data_rd.l3_hit.snoop_hit_with_fwd amqyD 12a 8003c0001
ocr.demand_data_rd.l3_hit.snoop_hit_with_fwd bclpuzEIJ 1b7 8003c0001
ocr.demand_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0001
ocr.demand_data_rd.l3_hit.snoop_hitm amqyD 12a 10003c0001
ocr.demand_data_rd.l3_hit.snoop_hitm dwA 12a 40001e00001
ocr.demand_data_rd.l3_hit.snoop_hitm bclptuzCEIJ 1b7 10003c0001
ocr.demand_data_rd.l3_hit.snoop_miss jltCI 1b7 2003c0001
ocr.demand_data_rd.l3_hit.snoop_none j 1b7 803c0001
ocr.demand_data_rd.l3_hit.snoop_not_needed ltCI 1b7 1003c0001
ocr.demand_data_rd.l3_hit.snoop_sent tC 1b7 1e003c0001
ocr.demand_data_rd.l3_hit_e.any_snoop j 1b7 3f80080001
ocr.demand_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080001
ocr.demand_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080001
ocr.demand_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080001
ocr.demand_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080001
ocr.demand_data_rd.l3_hit_e.snoop_miss j 1b7 200080001
ocr.demand_data_rd.l3_hit_e.snoop_none j 1b7 80080001
ocr.demand_data_rd.l3_hit_f.any_snoop j 1b7 3f80200001
ocr.demand_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200001
ocr.demand_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200001
ocr.demand_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200001
ocr.demand_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200001
ocr.demand_data_rd.l3_hit_f.snoop_miss j 1b7 200200001
ocr.demand_data_rd.l3_hit_f.snoop_none j 1b7 80200001
ocr.demand_data_rd.l3_hit_m.any_snoop j 1b7 3f80040001
ocr.demand_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040001
ocr.demand_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040001
ocr.demand_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040001
ocr.demand_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040001
ocr.demand_data_rd.l3_hit_m.snoop_miss j 1b7 200040001
ocr.demand_data_rd.l3_hit_m.snoop_none j 1b7 80040001
ocr.demand_data_rd.l3_hit_s.any_snoop j 1b7 3f80100001
ocr.demand_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100001
ocr.demand_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100001
ocr.demand_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100001
ocr.demand_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100001
ocr.demand_data_rd.l3_hit_s.snoop_miss j 1b7 200100001
ocr.demand_data_rd.l3_hit_s.snoop_none j 1b7 80100001
ocr.demand_data_rd.l3_miss amqyD 12a 3fbfc00001
ocr.demand_data_rd.l3_miss wA 12a 9e7fa000001
ocr.demand_data_rd.l3_miss d 12a fe7f8000001
ocr.demand_data_rd.l3_miss xB 1b7 13fbfc00001
ocr.demand_data_rd.l3_miss lI 1b7 2184000001
ocr.demand_data_rd.l3_miss k 1b7 33fbfc00001
ocr.demand_data_rd.l3_miss bc 1b7 3f84400001
ocr.demand_data_rd.l3_miss puzE 1b7 3fbfc00001
ocr.demand_data_rd.l3_miss tC 1b7 3fffc00001
ocr.demand_data_rd.l3_miss.any_snoop j 1b7 3fbc000001
ocr.demand_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000001
ocr.demand_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000001
ocr.demand_data_rd.l3_miss.hitm_other_core j 1b7 103c000001
ocr.demand_data_rd.l3_miss.no_snoop_needed j 1b7 13c000001
ocr.demand_data_rd.l3_miss.remote_hit_forward j 1b7 83fc00001
ocr.demand_data_rd.l3_miss.remote_hitm j 1b7 103fc00001
ocr.demand_data_rd.l3_miss.snoop_miss j 1b7 23c000001
ocr.demand_data_rd.l3_miss.snoop_none j 1b7 bc000001
ocr.demand_data_rd.l3_miss_local lI 1b7 2184000001
ocr.demand_data_rd.l3_miss_local bcu 1b7 3f84400001
ocr.demand_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000001
ocr.demand_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000001
ocr.demand_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000001
ocr.demand_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000001
ocr.demand_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000001
ocr.demand_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000001
ocr.demand_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000001
ocr.demand_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000001
ocr.demand_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000001
ocr.demand_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000001
ocr.demand_data_rd.local_cxl_mem q 12a 700c00001
ocr.demand_data_rd.local_dram mqD 12a 104000001
ocr.demand_data_rd.local_dram u 1b7 104000001
ocr.demand_data_rd.local_dram ltCEI 1b7 184000001
ocr.demand_data_rd.local_pmm u 1b7 100400001
ocr.demand_data_rd.local_socket_pmm D 12a 700c00001
ocr.demand_data_rd.memside_cache x 1b7 11f80000001
ocr.demand_data_rd.outstanding lI 1b7 8000000000000001
ocr.demand_data_rd.pmm D 12a 703c00001
ocr.demand_data_rd.pmm u 1b7 703c00001
ocr.demand_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400001
ocr.demand_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400001
ocr.demand_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400001
ocr.demand_data_rd.remote_cache.snoop_hit_with_fwd mqD 12a 830000001
ocr.demand_data_rd.remote_cache.snoop_hit_with_fwd u 1b7 830000001
ocr.demand_data_rd.remote_cache.snoop_hitm mqD 12a 1030000001
ocr.demand_data_rd.remote_cache.snoop_hitm u 1b7 1030000001
ocr.demand_data_rd.remote_cxl_mem q 12a 703000001
ocr.demand_data_rd.remote_dram mqD 12a 730000001
ocr.demand_data_rd.remote_dram uE 1b7 730000001
ocr.demand_data_rd.remote_pmm D 12a 703000001
ocr.demand_data_rd.remote_pmm u 1b7 703000001
ocr.demand_data_rd.snc_cache.hit_with_fwd mqD 12a 808000001
ocr.demand_data_rd.snc_cache.hit_with_fwd u 1b7 808000001
ocr.demand_data_rd.snc_cache.hitm mqD 12a 1008000001
ocr.demand_data_rd.snc_cache.hitm u 1b7 1008000001
ocr.demand_data_rd.snc_dram mD 12a 708000001
ocr.demand_data_rd.snc_dram u 1b7 708000001
ocr.demand_data_rd.snc_pmm u 1b7 700800001
ocr.demand_data_rd.supplier_none.any_snoop j 1b7 3f80020001
ocr.demand_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020001
ocr.demand_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020001
ocr.demand_data_rd.supplier_none.hitm_other_core j 1b7 1000020001
ocr.demand_data_rd.supplier_none.no_snoop_needed j 1b7 100020001
ocr.demand_data_rd.supplier_none.snoop_miss j 1b7 200020001
ocr.demand_data_rd.supplier_none.snoop_none j 1b7 80020001
ocr.demand_rfo.any_response adwyA 12a 10002
ocr.demand_rfo.any_response mqD 12a 3f3ffc0002
ocr.demand_rfo.any_response bcjklptxzBCEI 1b7 10002
ocr.demand_rfo.any_response u 1b7 3f3ffc0002
ocr.demand_rfo.cxl_mem q 12a 703c00002
ocr.demand_rfo.dram mqD 12a 73c000002
ocr.demand_rfo.dram ltzCI 1b7 184000002
ocr.demand_rfo.dram x 1b7 1fbc000002
ocr.demand_rfo.dram u 1b7 73c000002
ocr.demand_rfo.dram bc 1b7 784000002
ocr.demand_rfo.l3_hit mqD 12a 3f803c0002
ocr.demand_rfo.l3_hit bclI 1b7 1f803c0002
ocr.demand_rfo.l3_hit uz 1b7 3f803c0002
ocr.demand_rfo.l3_hit.any tC 1b7 3fc03c0002
ocr.demand_rfo.l3_hit.any_snoop j 1b7 3f803c0002
ocr.demand_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0002
ocr.demand_rfo.l3_hit.hit_other_core_no_fwd j 1b7 4003c0002
ocr.demand_rfo.l3_hit.hitm_other_core j 1b7 10003c0002
ocr.demand_rfo.l3_hit.no_snoop_needed j 1b7 1003c0002
ocr.demand_rfo.l3_hit.snoop_hit_no_fwd bcltCI 1b7 4003c0002
ocr.demand_rfo.l3_hit.snoop_hit_with_fwd bclI 1b7 8003c0002
ocr.demand_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0002
ocr.demand_rfo.l3_hit.snoop_hitm amqyD 12a 10003c0002
ocr.demand_rfo.l3_hit.snoop_hitm dwA 12a 40001e00002
ocr.demand_rfo.l3_hit.snoop_hitm bclptuzCEIJ 1b7 10003c0002
ocr.demand_rfo.l3_hit.snoop_miss jltCI 1b7 2003c0002
ocr.demand_rfo.l3_hit.snoop_none j 1b7 803c0002
ocr.demand_rfo.l3_hit.snoop_not_needed ltCI 1b7 1003c0002
ocr.demand_rfo.l3_hit.snoop_sent tC 1b7 1e003c0002
ocr.demand_rfo.l3_hit_e.any_snoop j 1b7 3f80080002
ocr.demand_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080002
ocr.demand_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080002
ocr.demand_rfo.l3_hit_e.hitm_other_core j 1b7 1000080002
ocr.demand_rfo.l3_hit_e.no_snoop_needed j 1b7 100080002
ocr.demand_rfo.l3_hit_e.snoop_miss j 1b7 200080002
ocr.demand_rfo.l3_hit_e.snoop_none j 1b7 80080002
ocr.demand_rfo.l3_hit_f.any_snoop j 1b7 3f80200002
ocr.demand_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200002
ocr.demand_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200002
ocr.demand_rfo.l3_hit_f.hitm_other_core j 1b7 1000200002
ocr.demand_rfo.l3_hit_f.no_snoop_needed j 1b7 100200002
ocr.demand_rfo.l3_hit_f.snoop_miss j 1b7 200200002
ocr.demand_rfo.l3_hit_f.snoop_none j 1b7 80200002
ocr.demand_rfo.l3_hit_m.any_snoop j 1b7 3f80040002
ocr.demand_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040002
ocr.demand_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040002
ocr.demand_rfo.l3_hit_m.hitm_other_core j 1b7 1000040002
ocr.demand_rfo.l3_hit_m.no_snoop_needed j 1b7 100040002
ocr.demand_rfo.l3_hit_m.snoop_miss j 1b7 200040002
ocr.demand_rfo.l3_hit_m.snoop_none j 1b7 80040002
ocr.demand_rfo.l3_hit_s.any_snoop j 1b7 3f80100002
ocr.demand_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100002
ocr.demand_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100002
ocr.demand_rfo.l3_hit_s.hitm_other_core j 1b7 1000100002
ocr.demand_rfo.l3_hit_s.no_snoop_needed j 1b7 100100002
ocr.demand_rfo.l3_hit_s.snoop_miss j 1b7 200100002
ocr.demand_rfo.l3_hit_s.snoop_none j 1b7 80100002
ocr.demand_rfo.l3_miss mqD 12a 3f3fc00002
ocr.demand_rfo.l3_miss ay 12a 3fbfc00002
ocr.demand_rfo.l3_miss wA 12a 9e7fa000002
ocr.demand_rfo.l3_miss d 12a fe7f8000002
ocr.demand_rfo.l3_miss xB 1b7 13fbfc00002
ocr.demand_rfo.l3_miss lI 1b7 2184000002
ocr.demand_rfo.l3_miss k 1b7 33fbfc00002
ocr.demand_rfo.l3_miss u 1b7 3f3fc00002
ocr.demand_rfo.l3_miss bc 1b7 3f84400002
ocr.demand_rfo.l3_miss pzE 1b7 3fbfc00002
ocr.demand_rfo.l3_miss tC 1b7 3fffc00002
ocr.demand_rfo.l3_miss.any_snoop j 1b7 3fbc000002
ocr.demand_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000002
ocr.demand_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000002
ocr.demand_rfo.l3_miss.hitm_other_core j 1b7 103c000002
ocr.demand_rfo.l3_miss.no_snoop_needed j 1b7 13c000002
ocr.demand_rfo.l3_miss.remote_hit_forward j 1b7 83fc00002
ocr.demand_rfo.l3_miss.remote_hitm j 1b7 103fc00002
ocr.demand_rfo.l3_miss.snoop_miss j 1b7 23c000002
ocr.demand_rfo.l3_miss.snoop_none j 1b7 bc000002
ocr.demand_rfo.l3_miss_local lI 1b7 2184000002
ocr.demand_rfo.l3_miss_local u 1b7 3f04400002
ocr.demand_rfo.l3_miss_local bc 1b7 3f84400002
ocr.demand_rfo.l3_miss_local_dram.any_snoop j 1b7 3f84000002
ocr.demand_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000002
ocr.demand_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000002
ocr.demand_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000002
ocr.demand_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000002
ocr.demand_rfo.l3_miss_local_dram.snoop_miss j 1b7 204000002
ocr.demand_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000002
ocr.demand_rfo.l3_miss_local_dram.snoop_none j 1b7 84000002
ocr.demand_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800002
ocr.demand_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000002
ocr.demand_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000002
ocr.demand_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000002
ocr.demand_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000002
ocr.demand_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000002
ocr.demand_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000002
ocr.demand_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000002
ocr.demand_rfo.local_cxl_mem q 12a 700c00002
ocr.demand_rfo.local_dram mqD 12a 104000002
ocr.demand_rfo.local_dram u 1b7 104000002
ocr.demand_rfo.local_dram ltCI 1b7 184000002
ocr.demand_rfo.local_pmm u 1b7 100400002
ocr.demand_rfo.outstanding lI 1b7 8000000000000002
ocr.demand_rfo.pmm u 1b7 703c00002
ocr.demand_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400002
ocr.demand_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400002
ocr.demand_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400002
ocr.demand_rfo.remote_cxl_mem q 12a 703000002
ocr.demand_rfo.remote_pmm u 1b7 703000002
ocr.demand_rfo.snc_cache.hit_with_fwd mD 12a 808000002
ocr.demand_rfo.snc_cache.hit_with_fwd u 1b7 808000002
ocr.demand_rfo.snc_cache.hitm mD 12a 1008000002
ocr.demand_rfo.snc_cache.hitm u 1b7 1008000002
ocr.demand_rfo.snc_dram mD 12a 708000002
ocr.demand_rfo.snc_dram u 1b7 708000002
ocr.demand_rfo.snc_pmm u 1b7 700800002
ocr.demand_rfo.supplier_none.any_snoop j 1b7 3f80020002
ocr.demand_rfo.supplier_none.hit_other_core_fwd j 1b7 800020002
ocr.demand_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020002
ocr.demand_rfo.supplier_none.hitm_other_core j 1b7 1000020002
ocr.demand_rfo.supplier_none.no_snoop_needed j 1b7 100020002
ocr.demand_rfo.supplier_none.snoop_miss j 1b7 200020002
ocr.demand_rfo.supplier_none.snoop_none j 1b7 80020002
ocr.full_streaming_wr.any_response bcelxzI 1b7 800000010000
ocr.full_streaming_wr.l3_hit lI 1b7 801f803c0000
ocr.full_streaming_wr.l3_miss lI 1b7 802184000000
ocr.full_streaming_wr.l3_miss_local lI 1b7 802184000000
ocr.hwpf_l1d.any_response mD 12a 10400
ocr.hwpf_l1d_and_swpf.any_response ltCI 1b7 10400
ocr.hwpf_l1d_and_swpf.dram tC 1b7 184000400
ocr.hwpf_l1d_and_swpf.dram u 1b7 73c000400
ocr.hwpf_l1d_and_swpf.l3_hit u 1b7 3f803c0400
ocr.hwpf_l1d_and_swpf.l3_hit.any tC 1b7 3fc03c0400
ocr.hwpf_l1d_and_swpf.l3_hit.snoop_hitm lI 1b7 10003c0400
ocr.hwpf_l1d_and_swpf.l3_hit.snoop_miss tC 1b7 2003c0400
ocr.hwpf_l1d_and_swpf.l3_hit.snoop_not_needed tC 1b7 1003c0400
ocr.hwpf_l1d_and_swpf.l3_miss u 1b7 3fbfc00400
ocr.hwpf_l1d_and_swpf.l3_miss tC 1b7 3fffc00400
ocr.hwpf_l1d_and_swpf.l3_miss_local u 1b7 3f84400400
ocr.hwpf_l1d_and_swpf.local_dram u 1b7 104000400
ocr.hwpf_l1d_and_swpf.local_dram tC 1b7 184000400
ocr.hwpf_l2.any_response mD 12a 10070
ocr.hwpf_l2.any_response u 1b7 10070
ocr.hwpf_l2_code_rd.any_response lI 1b7 10040
ocr.hwpf_l2_code_rd.dram lI 1b7 184000040
ocr.hwpf_l2_code_rd.l3_hit lI 1b7 1f803c0040
ocr.hwpf_l2_code_rd.l3_hit.snoop_hit_no_fwd lI 1b7 4003c0040
ocr.hwpf_l2_code_rd.l3_hit.snoop_hit_with_fwd lI 1b7 8003c0040
ocr.hwpf_l2_code_rd.l3_hit.snoop_hitm lI 1b7 10003c0040
ocr.hwpf_l2_code_rd.l3_hit.snoop_miss lI 1b7 2003c0040
ocr.hwpf_l2_code_rd.l3_hit.snoop_not_needed lI 1b7 1003c0040
ocr.hwpf_l2_code_rd.l3_miss lI 1b7 2184000040
ocr.hwpf_l2_code_rd.l3_miss_local lI 1b7 2184000040
ocr.hwpf_l2_code_rd.local_dram lI 1b7 184000040
ocr.hwpf_l2_code_rd.outstanding lI 1b7 8000000000000040
ocr.hwpf_l2_data_rd.any_response ltCI 1b7 10010
ocr.hwpf_l2_data_rd.dram ltCI 1b7 184000010
ocr.hwpf_l2_data_rd.l3_hit lI 1b7 1f803c0010
ocr.hwpf_l2_data_rd.l3_hit.any tC 1b7 3fc03c0010
ocr.hwpf_l2_data_rd.l3_hit.snoop_hit_no_fwd ltCI 1b7 4003c0010
ocr.hwpf_l2_data_rd.l3_hit.snoop_hit_with_fwd lI 1b7 8003c0010
ocr.hwpf_l2_data_rd.l3_hit.snoop_hitm ltCI 1b7 10003c0010
ocr.hwpf_l2_data_rd.l3_hit.snoop_miss ltCI 1b7 2003c0010
ocr.hwpf_l2_data_rd.l3_hit.snoop_not_needed ltCI 1b7 1003c0010
ocr.hwpf_l2_data_rd.l3_hit.snoop_sent tC 1b7 1e003c0010
ocr.hwpf_l2_data_rd.l3_miss lI 1b7 2184000010
ocr.hwpf_l2_data_rd.l3_miss tC 1b7 3fffc00010
ocr.hwpf_l2_data_rd.l3_miss_local lI 1b7 2184000010
ocr.hwpf_l2_data_rd.local_dram ltCI 1b7 184000010
ocr.hwpf_l2_rfo.any_response ltCI 1b7 10020
ocr.hwpf_l2_rfo.dram ltCI 1b7 184000020
ocr.hwpf_l2_rfo.l3_hit lI 1b7 1f803c0020
ocr.hwpf_l2_rfo.l3_hit.any tC 1b7 3fc03c0020
ocr.hwpf_l2_rfo.l3_hit.snoop_hit_no_fwd ltCI 1b7 4003c0020
ocr.hwpf_l2_rfo.l3_hit.snoop_hit_with_fwd lI 1b7 8003c0020
ocr.hwpf_l2_rfo.l3_hit.snoop_hitm ltCI 1b7 10003c0020
ocr.hwpf_l2_rfo.l3_hit.snoop_miss ltCI 1b7 2003c0020
ocr.hwpf_l2_rfo.l3_hit.snoop_not_needed ltCI 1b7 1003c0020
ocr.hwpf_l2_rfo.l3_hit.snoop_sent tC 1b7 1e003c0020
ocr.hwpf_l2_rfo.l3_miss lI 1b7 2184000020
ocr.hwpf_l2_rfo.l3_miss tC 1b7 3fffc00020
ocr.hwpf_l2_rfo.l3_miss_local lI 1b7 2184000020
ocr.hwpf_l2_rfo.local_dram ltCI 1b7 184000020
ocr.hwpf_l2_rfo.outstanding lI 1b7 8000000000000020
ocr.hwpf_l3.any_response mD 12a 12380
ocr.hwpf_l3.any_response u 1b7 12380
ocr.hwpf_l3.l3_hit mD 12a 80082380
ocr.hwpf_l3.l3_hit u 1b7 80082380
ocr.hwpf_l3.l3_hit.any tC 1b7 3fc03c2380
ocr.hwpf_l3.l3_miss mD 12a 94002380
ocr.hwpf_l3.l3_miss u 1b7 94002380
ocr.hwpf_l3.l3_miss_local mD 12a 84002380
ocr.hwpf_l3.l3_miss_local u 1b7 84002380
ocr.hwpf_l3.remote mD 12a 90002380
ocr.hwpf_l3.remote u 1b7 90002380
ocr.itom.l3_miss_local u 1b7 84000002
ocr.itom.remote u 1b7 90000002
ocr.l1wb_m.any_response lI 1b7 1000000010000
ocr.l1wb_m.l3_hit lI 1b7 1001f803c0000
ocr.l1wb_m.l3_miss lI 1b7 1002184000000
ocr.l1wb_m.l3_miss_local lI 1b7 1002184000000
ocr.l2wb_m.any_response lI 1b7 2000000010000
ocr.l2wb_m.l3_hit lI 1b7 2001f803c0000
ocr.l2wb_m.l3_miss lI 1b7 2002184000000
ocr.l2wb_m.l3_miss_local lI 1b7 2002184000000
ocr.modified_write.any_response mqD 12a 10808
ocr.other.any_response jltuCI 1b7 18000
ocr.other.dram tC 1b7 184008000
ocr.other.l3_hit.any_snoop j 1b7 3f803c8000
ocr.other.l3_hit.hit_other_core_fwd j 1b7 8003c8000
ocr.other.l3_hit.hit_other_core_no_fwd j 1b7 4003c8000
ocr.other.l3_hit.hitm_other_core j 1b7 10003c8000
ocr.other.l3_hit.no_snoop_needed j 1b7 1003c8000
ocr.other.l3_hit.snoop_hit_no_fwd tC 1b7 4003c8000
ocr.other.l3_hit.snoop_hit_with_fwd j 1b7 8007c8000
ocr.other.l3_hit.snoop_miss jtC 1b7 2003c8000
ocr.other.l3_hit.snoop_none j 1b7 803c8000
ocr.other.l3_hit.snoop_not_needed tC 1b7 1003c8000
ocr.other.l3_hit.snoop_sent tC 1b7 1e003c8000
ocr.other.l3_hit_e.any_snoop j 1b7 3f80088000
ocr.other.l3_hit_e.hit_other_core_fwd j 1b7 800088000
ocr.other.l3_hit_e.hit_other_core_no_fwd j 1b7 400088000
ocr.other.l3_hit_e.hitm_other_core j 1b7 1000088000
ocr.other.l3_hit_e.no_snoop_needed j 1b7 100088000
ocr.other.l3_hit_e.snoop_miss j 1b7 200088000
ocr.other.l3_hit_e.snoop_none j 1b7 80088000
ocr.other.l3_hit_f.any_snoop j 1b7 3f80208000
ocr.other.l3_hit_f.hit_other_core_fwd j 1b7 800208000
ocr.other.l3_hit_f.hit_other_core_no_fwd j 1b7 400208000
ocr.other.l3_hit_f.hitm_other_core j 1b7 1000208000
ocr.other.l3_hit_f.no_snoop_needed j 1b7 100208000
ocr.other.l3_hit_f.snoop_miss j 1b7 200208000
ocr.other.l3_hit_f.snoop_none j 1b7 80208000
ocr.other.l3_hit_m.any_snoop j 1b7 3f80048000
ocr.other.l3_hit_m.hit_other_core_fwd j 1b7 800048000
ocr.other.l3_hit_m.hit_other_core_no_fwd j 1b7 400048000
ocr.other.l3_hit_m.hitm_other_core j 1b7 1000048000
ocr.other.l3_hit_m.no_snoop_needed j 1b7 100048000
ocr.other.l3_hit_m.snoop_miss j 1b7 200048000
ocr.other.l3_hit_m.snoop_none j 1b7 80048000
ocr.other.l3_hit_s.any_snoop j 1b7 3f80108000
ocr.other.l3_hit_s.hit_other_core_fwd j 1b7 800108000
ocr.other.l3_hit_s.hit_other_core_no_fwd j 1b7 400108000
ocr.other.l3_hit_s.hitm_other_core j 1b7 1000108000
ocr.other.l3_hit_s.no_snoop_needed j 1b7 100108000
ocr.other.l3_hit_s.snoop_miss j 1b7 200108000
ocr.other.l3_hit_s.snoop_none j 1b7 80108000
ocr.other.l3_miss lI 1b7 2184008000
ocr.other.l3_miss u 1b7 3fbfc08000
ocr.other.l3_miss tC 1b7 3fffc08000
ocr.other.l3_miss.any_snoop j 1b7 3fbc008000
ocr.other.l3_miss.hit_other_core_fwd j 1b7 83c008000
ocr.other.l3_miss.hit_other_core_no_fwd j 1b7 43c008000
ocr.other.l3_miss.hitm_other_core j 1b7 103c008000
ocr.other.l3_miss.no_snoop_needed j 1b7 13c008000
ocr.other.l3_miss.remote_hit_forward j 1b7 83fc08000
ocr.other.l3_miss.remote_hitm j 1b7 103fc08000
ocr.other.l3_miss.snoop_miss j 1b7 23c008000
ocr.other.l3_miss.snoop_none j 1b7 bc008000
ocr.other.l3_miss_local lI 1b7 2184008000
ocr.other.l3_miss_local u 1b7 3f84408000
ocr.other.l3_miss_local_dram.any_snoop j 1b7 3f84008000
ocr.other.l3_miss_local_dram.hit_other_core_fwd j 1b7 804008000
ocr.other.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404008000
ocr.other.l3_miss_local_dram.hitm_other_core j 1b7 1004008000
ocr.other.l3_miss_local_dram.no_snoop_needed j 1b7 104008000
ocr.other.l3_miss_local_dram.snoop_miss j 1b7 204008000
ocr.other.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604008000
ocr.other.l3_miss_local_dram.snoop_none j 1b7 84008000
ocr.other.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b808000
ocr.other.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90008000
ocr.other.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810008000
ocr.other.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410008000
ocr.other.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010008000
ocr.other.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110008000
ocr.other.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210008000
ocr.other.l3_miss_remote_hop1_dram.snoop_none j 1b7 90008000
ocr.other.local_dram tC 1b7 184008000
ocr.other.pmm_hit_local_pmm.any_snoop j 1b7 3f80408000
ocr.other.pmm_hit_local_pmm.snoop_none j 1b7 80408000
ocr.other.pmm_hit_local_pmm.snoop_not_needed j 1b7 100408000
ocr.other.supplier_none.any_snoop j 1b7 3f80028000
ocr.other.supplier_none.hit_other_core_fwd j 1b7 800028000
ocr.other.supplier_none.hit_other_core_no_fwd j 1b7 400028000
ocr.other.supplier_none.hitm_other_core j 1b7 1000028000
ocr.other.supplier_none.no_snoop_needed j 1b7 100028000
ocr.other.supplier_none.snoop_miss j 1b7 200028000
ocr.other.supplier_none.snoop_none j 1b7 80028000
ocr.partial_streaming_wr.any_response bcelxzI 1b7 400000010000
ocr.partial_streaming_wr.l3_hit lI 1b7 401f803c0000
ocr.partial_streaming_wr.l3_miss lI 1b7 402184000000
ocr.partial_streaming_wr.l3_miss_local lI 1b7 402184000000
ocr.pf_l1d_and_sw.any_response j 1b7 10400
ocr.pf_l1d_and_sw.l3_hit.any_snoop j 1b7 3f803c0400
ocr.pf_l1d_and_sw.l3_hit.hit_other_core_fwd j 1b7 8003c0400
ocr.pf_l1d_and_sw.l3_hit.hit_other_core_no_fwd j 1b7 4003c0400
ocr.pf_l1d_and_sw.l3_hit.hitm_other_core j 1b7 10003c0400
ocr.pf_l1d_and_sw.l3_hit.no_snoop_needed j 1b7 1003c0400
ocr.pf_l1d_and_sw.l3_hit.snoop_hit_with_fwd j 1b7 8007c0400
ocr.pf_l1d_and_sw.l3_hit.snoop_miss j 1b7 2003c0400
ocr.pf_l1d_and_sw.l3_hit.snoop_none j 1b7 803c0400
ocr.pf_l1d_and_sw.l3_hit_e.any_snoop j 1b7 3f80080400
ocr.pf_l1d_and_sw.l3_hit_e.hit_other_core_fwd j 1b7 800080400
ocr.pf_l1d_and_sw.l3_hit_e.hit_other_core_no_fwd j 1b7 400080400
ocr.pf_l1d_and_sw.l3_hit_e.hitm_other_core j 1b7 1000080400
ocr.pf_l1d_and_sw.l3_hit_e.no_snoop_needed j 1b7 100080400
ocr.pf_l1d_and_sw.l3_hit_e.snoop_miss j 1b7 200080400
ocr.pf_l1d_and_sw.l3_hit_e.snoop_none j 1b7 80080400
ocr.pf_l1d_and_sw.l3_hit_f.any_snoop j 1b7 3f80200400
ocr.pf_l1d_and_sw.l3_hit_f.hit_other_core_fwd j 1b7 800200400
ocr.pf_l1d_and_sw.l3_hit_f.hit_other_core_no_fwd j 1b7 400200400
ocr.pf_l1d_and_sw.l3_hit_f.hitm_other_core j 1b7 1000200400
ocr.pf_l1d_and_sw.l3_hit_f.no_snoop_needed j 1b7 100200400
ocr.pf_l1d_and_sw.l3_hit_f.snoop_miss j 1b7 200200400
ocr.pf_l1d_and_sw.l3_hit_f.snoop_none j 1b7 80200400
ocr.pf_l1d_and_sw.l3_hit_m.any_snoop j 1b7 3f80040400
ocr.pf_l1d_and_sw.l3_hit_m.hit_other_core_fwd j 1b7 800040400
ocr.pf_l1d_and_sw.l3_hit_m.hit_other_core_no_fwd j 1b7 400040400
ocr.pf_l1d_and_sw.l3_hit_m.hitm_other_core j 1b7 1000040400
ocr.pf_l1d_and_sw.l3_hit_m.no_snoop_needed j 1b7 100040400
ocr.pf_l1d_and_sw.l3_hit_m.snoop_miss j 1b7 200040400
ocr.pf_l1d_and_sw.l3_hit_m.snoop_none j 1b7 80040400
ocr.pf_l1d_and_sw.l3_hit_s.any_snoop j 1b7 3f80100400
ocr.pf_l1d_and_sw.l3_hit_s.hit_other_core_fwd j 1b7 800100400
ocr.pf_l1d_and_sw.l3_hit_s.hit_other_core_no_fwd j 1b7 400100400
ocr.pf_l1d_and_sw.l3_hit_s.hitm_other_core j 1b7 1000100400
ocr.pf_l1d_and_sw.l3_hit_s.no_snoop_needed j 1b7 100100400
ocr.pf_l1d_and_sw.l3_hit_s.snoop_miss j 1b7 200100400
ocr.pf_l1d_and_sw.l3_hit_s.snoop_none j 1b7 80100400
ocr.pf_l1d_and_sw.l3_miss.any_snoop j 1b7 3fbc000400
ocr.pf_l1d_and_sw.l3_miss.hit_other_core_fwd j 1b7 83c000400
ocr.pf_l1d_and_sw.l3_miss.hit_other_core_no_fwd j 1b7 43c000400
ocr.pf_l1d_and_sw.l3_miss.hitm_other_core j 1b7 103c000400
ocr.pf_l1d_and_sw.l3_miss.no_snoop_needed j 1b7 13c000400
ocr.pf_l1d_and_sw.l3_miss.remote_hit_forward j 1b7 83fc00400
ocr.pf_l1d_and_sw.l3_miss.remote_hitm j 1b7 103fc00400
ocr.pf_l1d_and_sw.l3_miss.snoop_miss j 1b7 23c000400
ocr.pf_l1d_and_sw.l3_miss.snoop_none j 1b7 bc000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.any_snoop j 1b7 3f84000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.hitm_other_core j 1b7 1004000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.no_snoop_needed j 1b7 104000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.snoop_miss j 1b7 204000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000400
ocr.pf_l1d_and_sw.l3_miss_local_dram.snoop_none j 1b7 84000400
ocr.pf_l1d_and_sw.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000400
ocr.pf_l1d_and_sw.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000400
ocr.pf_l1d_and_sw.pmm_hit_local_pmm.any_snoop j 1b7 3f80400400
ocr.pf_l1d_and_sw.pmm_hit_local_pmm.snoop_none j 1b7 80400400
ocr.pf_l1d_and_sw.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400400
ocr.pf_l1d_and_sw.supplier_none.any_snoop j 1b7 3f80020400
ocr.pf_l1d_and_sw.supplier_none.hit_other_core_fwd j 1b7 800020400
ocr.pf_l1d_and_sw.supplier_none.hit_other_core_no_fwd j 1b7 400020400
ocr.pf_l1d_and_sw.supplier_none.hitm_other_core j 1b7 1000020400
ocr.pf_l1d_and_sw.supplier_none.no_snoop_needed j 1b7 100020400
ocr.pf_l1d_and_sw.supplier_none.snoop_miss j 1b7 200020400
ocr.pf_l1d_and_sw.supplier_none.snoop_none j 1b7 80020400
ocr.pf_l2_data_rd.any_response j 1b7 10010
ocr.pf_l2_data_rd.l3_hit.any_snoop j 1b7 3f803c0010
ocr.pf_l2_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0010
ocr.pf_l2_data_rd.l3_hit.hit_other_core_no_fwd j 1b7 4003c0010
ocr.pf_l2_data_rd.l3_hit.hitm_other_core j 1b7 10003c0010
ocr.pf_l2_data_rd.l3_hit.no_snoop_needed j 1b7 1003c0010
ocr.pf_l2_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0010
ocr.pf_l2_data_rd.l3_hit.snoop_miss j 1b7 2003c0010
ocr.pf_l2_data_rd.l3_hit.snoop_none j 1b7 803c0010
ocr.pf_l2_data_rd.l3_hit_e.any_snoop j 1b7 3f80080010
ocr.pf_l2_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080010
ocr.pf_l2_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080010
ocr.pf_l2_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080010
ocr.pf_l2_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080010
ocr.pf_l2_data_rd.l3_hit_e.snoop_miss j 1b7 200080010
ocr.pf_l2_data_rd.l3_hit_e.snoop_none j 1b7 80080010
ocr.pf_l2_data_rd.l3_hit_f.any_snoop j 1b7 3f80200010
ocr.pf_l2_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200010
ocr.pf_l2_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200010
ocr.pf_l2_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200010
ocr.pf_l2_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200010
ocr.pf_l2_data_rd.l3_hit_f.snoop_miss j 1b7 200200010
ocr.pf_l2_data_rd.l3_hit_f.snoop_none j 1b7 80200010
ocr.pf_l2_data_rd.l3_hit_m.any_snoop j 1b7 3f80040010
ocr.pf_l2_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040010
ocr.pf_l2_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040010
ocr.pf_l2_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040010
ocr.pf_l2_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040010
ocr.pf_l2_data_rd.l3_hit_m.snoop_miss j 1b7 200040010
ocr.pf_l2_data_rd.l3_hit_m.snoop_none j 1b7 80040010
ocr.pf_l2_data_rd.l3_hit_s.any_snoop j 1b7 3f80100010
ocr.pf_l2_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100010
ocr.pf_l2_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100010
ocr.pf_l2_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100010
ocr.pf_l2_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100010
ocr.pf_l2_data_rd.l3_hit_s.snoop_miss j 1b7 200100010
ocr.pf_l2_data_rd.l3_hit_s.snoop_none j 1b7 80100010
ocr.pf_l2_data_rd.l3_miss.any_snoop j 1b7 3fbc000010
ocr.pf_l2_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000010
ocr.pf_l2_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000010
ocr.pf_l2_data_rd.l3_miss.hitm_other_core j 1b7 103c000010
ocr.pf_l2_data_rd.l3_miss.no_snoop_needed j 1b7 13c000010
ocr.pf_l2_data_rd.l3_miss.remote_hit_forward j 1b7 83fc00010
ocr.pf_l2_data_rd.l3_miss.remote_hitm j 1b7 103fc00010
ocr.pf_l2_data_rd.l3_miss.snoop_miss j 1b7 23c000010
ocr.pf_l2_data_rd.l3_miss.snoop_none j 1b7 bc000010
ocr.pf_l2_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000010
ocr.pf_l2_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000010
ocr.pf_l2_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000010
ocr.pf_l2_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000010
ocr.pf_l2_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000010
ocr.pf_l2_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000010
ocr.pf_l2_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000010
ocr.pf_l2_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000010
ocr.pf_l2_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000010
ocr.pf_l2_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000010
ocr.pf_l2_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400010
ocr.pf_l2_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400010
ocr.pf_l2_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400010
ocr.pf_l2_data_rd.supplier_none.any_snoop j 1b7 3f80020010
ocr.pf_l2_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020010
ocr.pf_l2_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020010
ocr.pf_l2_data_rd.supplier_none.hitm_other_core j 1b7 1000020010
ocr.pf_l2_data_rd.supplier_none.no_snoop_needed j 1b7 100020010
ocr.pf_l2_data_rd.supplier_none.snoop_miss j 1b7 200020010
ocr.pf_l2_data_rd.supplier_none.snoop_none j 1b7 80020010
ocr.pf_l2_rfo.any_response j 1b7 10020
ocr.pf_l2_rfo.l3_hit.any_snoop j 1b7 3f803c0020
ocr.pf_l2_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0020
ocr.pf_l2_rfo.l3_hit.hit_other_core_no_fwd j 1b7 4003c0020
ocr.pf_l2_rfo.l3_hit.hitm_other_core j 1b7 10003c0020
ocr.pf_l2_rfo.l3_hit.no_snoop_needed j 1b7 1003c0020
ocr.pf_l2_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0020
ocr.pf_l2_rfo.l3_hit.snoop_miss j 1b7 2003c0020
ocr.pf_l2_rfo.l3_hit.snoop_none j 1b7 803c0020
ocr.pf_l2_rfo.l3_hit_e.any_snoop j 1b7 3f80080020
ocr.pf_l2_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080020
ocr.pf_l2_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080020
ocr.pf_l2_rfo.l3_hit_e.hitm_other_core j 1b7 1000080020
ocr.pf_l2_rfo.l3_hit_e.no_snoop_needed j 1b7 100080020
ocr.pf_l2_rfo.l3_hit_e.snoop_miss j 1b7 200080020
ocr.pf_l2_rfo.l3_hit_e.snoop_none j 1b7 80080020
ocr.pf_l2_rfo.l3_hit_f.any_snoop j 1b7 3f80200020
ocr.pf_l2_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200020
ocr.pf_l2_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200020
ocr.pf_l2_rfo.l3_hit_f.hitm_other_core j 1b7 1000200020
ocr.pf_l2_rfo.l3_hit_f.no_snoop_needed j 1b7 100200020
ocr.pf_l2_rfo.l3_hit_f.snoop_miss j 1b7 200200020
ocr.pf_l2_rfo.l3_hit_f.snoop_none j 1b7 80200020
ocr.pf_l2_rfo.l3_hit_m.any_snoop j 1b7 3f80040020
ocr.pf_l2_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040020
ocr.pf_l2_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040020
ocr.pf_l2_rfo.l3_hit_m.hitm_other_core j 1b7 1000040020
ocr.pf_l2_rfo.l3_hit_m.no_snoop_needed j 1b7 100040020
ocr.pf_l2_rfo.l3_hit_m.snoop_miss j 1b7 200040020
ocr.pf_l2_rfo.l3_hit_m.snoop_none j 1b7 80040020
ocr.pf_l2_rfo.l3_hit_s.any_snoop j 1b7 3f80100020
ocr.pf_l2_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100020
ocr.pf_l2_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100020
ocr.pf_l2_rfo.l3_hit_s.hitm_other_core j 1b7 1000100020
ocr.pf_l2_rfo.l3_hit_s.no_snoop_needed j 1b7 100100020
ocr.pf_l2_rfo.l3_hit_s.snoop_miss j 1b7 200100020
ocr.pf_l2_rfo.l3_hit_s.snoop_none j 1b7 80100020
ocr.pf_l2_rfo.l3_miss.any_snoop j 1b7 3fbc000020
ocr.pf_l2_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000020
ocr.pf_l2_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000020
ocr.pf_l2_rfo.l3_miss.hitm_other_core j 1b7 103c000020
ocr.pf_l2_rfo.l3_miss.no_snoop_needed j 1b7 13c000020
ocr.pf_l2_rfo.l3_miss.remote_hit_forward j 1b7 83fc00020
ocr.pf_l2_rfo.l3_miss.remote_hitm j 1b7 103fc00020
ocr.pf_l2_rfo.l3_miss.snoop_miss j 1b7 23c000020
ocr.pf_l2_rfo.l3_miss.snoop_none j 1b7 bc000020
ocr.pf_l2_rfo.l3_miss_local_dram.any_snoop j 1b7 3f84000020
ocr.pf_l2_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000020
ocr.pf_l2_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000020
ocr.pf_l2_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000020
ocr.pf_l2_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000020
ocr.pf_l2_rfo.l3_miss_local_dram.snoop_miss j 1b7 204000020
ocr.pf_l2_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000020
ocr.pf_l2_rfo.l3_miss_local_dram.snoop_none j 1b7 84000020
ocr.pf_l2_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000020
ocr.pf_l2_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000020
ocr.pf_l2_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400020
ocr.pf_l2_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400020
ocr.pf_l2_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400020
ocr.pf_l2_rfo.supplier_none.any_snoop j 1b7 3f80020020
ocr.pf_l2_rfo.supplier_none.hit_other_core_fwd j 1b7 800020020
ocr.pf_l2_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020020
ocr.pf_l2_rfo.supplier_none.hitm_other_core j 1b7 1000020020
ocr.pf_l2_rfo.supplier_none.no_snoop_needed j 1b7 100020020
ocr.pf_l2_rfo.supplier_none.snoop_miss j 1b7 200020020
ocr.pf_l2_rfo.supplier_none.snoop_none j 1b7 80020020
ocr.pf_l3_data_rd.any_response j 1b7 10080
ocr.pf_l3_data_rd.l3_hit.any_snoop j 1b7 3f803c0080
ocr.pf_l3_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0080
ocr.pf_l3_data_rd.l3_hit.hit_other_core_no_fwd j 1b7 4003c0080
ocr.pf_l3_data_rd.l3_hit.hitm_other_core j 1b7 10003c0080
ocr.pf_l3_data_rd.l3_hit.no_snoop_needed j 1b7 1003c0080
ocr.pf_l3_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0080
ocr.pf_l3_data_rd.l3_hit.snoop_miss j 1b7 2003c0080
ocr.pf_l3_data_rd.l3_hit.snoop_none j 1b7 803c0080
ocr.pf_l3_data_rd.l3_hit_e.any_snoop j 1b7 3f80080080
ocr.pf_l3_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080080
ocr.pf_l3_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080080
ocr.pf_l3_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080080
ocr.pf_l3_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080080
ocr.pf_l3_data_rd.l3_hit_e.snoop_miss j 1b7 200080080
ocr.pf_l3_data_rd.l3_hit_e.snoop_none j 1b7 80080080
ocr.pf_l3_data_rd.l3_hit_f.any_snoop j 1b7 3f80200080
ocr.pf_l3_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200080
ocr.pf_l3_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200080
ocr.pf_l3_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200080
ocr.pf_l3_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200080
ocr.pf_l3_data_rd.l3_hit_f.snoop_miss j 1b7 200200080
ocr.pf_l3_data_rd.l3_hit_f.snoop_none j 1b7 80200080
ocr.pf_l3_data_rd.l3_hit_m.any_snoop j 1b7 3f80040080
ocr.pf_l3_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040080
ocr.pf_l3_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040080
ocr.pf_l3_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040080
ocr.pf_l3_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040080
ocr.pf_l3_data_rd.l3_hit_m.snoop_miss j 1b7 200040080
ocr.pf_l3_data_rd.l3_hit_m.snoop_none j 1b7 80040080
ocr.pf_l3_data_rd.l3_hit_s.any_snoop j 1b7 3f80100080
ocr.pf_l3_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100080
ocr.pf_l3_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100080
ocr.pf_l3_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100080
ocr.pf_l3_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100080
ocr.pf_l3_data_rd.l3_hit_s.snoop_miss j 1b7 200100080
ocr.pf_l3_data_rd.l3_hit_s.snoop_none j 1b7 80100080
ocr.pf_l3_data_rd.l3_miss.any_snoop j 1b7 3fbc000080
ocr.pf_l3_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000080
ocr.pf_l3_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000080
ocr.pf_l3_data_rd.l3_miss.hitm_other_core j 1b7 103c000080
ocr.pf_l3_data_rd.l3_miss.no_snoop_needed j 1b7 13c000080
ocr.pf_l3_data_rd.l3_miss.remote_hit_forward j 1b7 83fc00080
ocr.pf_l3_data_rd.l3_miss.remote_hitm j 1b7 103fc00080
ocr.pf_l3_data_rd.l3_miss.snoop_miss j 1b7 23c000080
ocr.pf_l3_data_rd.l3_miss.snoop_none j 1b7 bc000080
ocr.pf_l3_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000080
ocr.pf_l3_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000080
ocr.pf_l3_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000080
ocr.pf_l3_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000080
ocr.pf_l3_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000080
ocr.pf_l3_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000080
ocr.pf_l3_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000080
ocr.pf_l3_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000080
ocr.pf_l3_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000080
ocr.pf_l3_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000080
ocr.pf_l3_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400080
ocr.pf_l3_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400080
ocr.pf_l3_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400080
ocr.pf_l3_data_rd.supplier_none.any_snoop j 1b7 3f80020080
ocr.pf_l3_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020080
ocr.pf_l3_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020080
ocr.pf_l3_data_rd.supplier_none.hitm_other_core j 1b7 1000020080
ocr.pf_l3_data_rd.supplier_none.no_snoop_needed j 1b7 100020080
ocr.pf_l3_data_rd.supplier_none.snoop_miss j 1b7 200020080
ocr.pf_l3_data_rd.supplier_none.snoop_none j 1b7 80020080
ocr.pf_l3_rfo.any_response j 1b7 10100
ocr.pf_l3_rfo.l3_hit.any_snoop j 1b7 3f803c0100
ocr.pf_l3_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0100
ocr.pf_l3_rfo.l3_hit.hit_other_core_no_fwd j 1b7 4003c0100
ocr.pf_l3_rfo.l3_hit.hitm_other_core j 1b7 10003c0100
ocr.pf_l3_rfo.l3_hit.no_snoop_needed j 1b7 1003c0100
ocr.pf_l3_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0100
ocr.pf_l3_rfo.l3_hit.snoop_miss j 1b7 2003c0100
ocr.pf_l3_rfo.l3_hit.snoop_none j 1b7 803c0100
ocr.pf_l3_rfo.l3_hit_e.any_snoop j 1b7 3f80080100
ocr.pf_l3_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080100
ocr.pf_l3_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080100
ocr.pf_l3_rfo.l3_hit_e.hitm_other_core j 1b7 1000080100
ocr.pf_l3_rfo.l3_hit_e.no_snoop_needed j 1b7 100080100
ocr.pf_l3_rfo.l3_hit_e.snoop_miss j 1b7 200080100
ocr.pf_l3_rfo.l3_hit_e.snoop_none j 1b7 80080100
ocr.pf_l3_rfo.l3_hit_f.any_snoop j 1b7 3f80200100
ocr.pf_l3_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200100
ocr.pf_l3_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200100
ocr.pf_l3_rfo.l3_hit_f.hitm_other_core j 1b7 1000200100
ocr.pf_l3_rfo.l3_hit_f.no_snoop_needed j 1b7 100200100
ocr.pf_l3_rfo.l3_hit_f.snoop_miss j 1b7 200200100
ocr.pf_l3_rfo.l3_hit_f.snoop_none j 1b7 80200100
ocr.pf_l3_rfo.l3_hit_m.any_snoop j 1b7 3f80040100
ocr.pf_l3_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040100
ocr.pf_l3_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040100
ocr.pf_l3_rfo.l3_hit_m.hitm_other_core j 1b7 1000040100
ocr.pf_l3_rfo.l3_hit_m.no_snoop_needed j 1b7 100040100
ocr.pf_l3_rfo.l3_hit_m.snoop_miss j 1b7 200040100
ocr.pf_l3_rfo.l3_hit_m.snoop_none j 1b7 80040100
ocr.pf_l3_rfo.l3_hit_s.any_snoop j 1b7 3f80100100
ocr.pf_l3_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100100
ocr.pf_l3_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100100
ocr.pf_l3_rfo.l3_hit_s.hitm_other_core j 1b7 1000100100
ocr.pf_l3_rfo.l3_hit_s.no_snoop_needed j 1b7 100100100
ocr.pf_l3_rfo.l3_hit_s.snoop_miss j 1b7 200100100
ocr.pf_l3_rfo.l3_hit_s.snoop_none j 1b7 80100100
ocr.pf_l3_rfo.l3_miss.any_snoop j 1b7 3fbc000100
ocr.pf_l3_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000100
ocr.pf_l3_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000100
ocr.pf_l3_rfo.l3_miss.hitm_other_core j 1b7 103c000100
ocr.pf_l3_rfo.l3_miss.no_snoop_needed j 1b7 13c000100
ocr.pf_l3_rfo.l3_miss.remote_hit_forward j 1b7 83fc00100
ocr.pf_l3_rfo.l3_miss.remote_hitm j 1b7 103fc00100
ocr.pf_l3_rfo.l3_miss.snoop_miss j 1b7 23c000100
ocr.pf_l3_rfo.l3_miss.snoop_none j 1b7 bc000100
ocr.pf_l3_rfo.l3_miss_local_dram.any_snoop j 1b7 3f84000100
ocr.pf_l3_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000100
ocr.pf_l3_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000100
ocr.pf_l3_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000100
ocr.pf_l3_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000100
ocr.pf_l3_rfo.l3_miss_local_dram.snoop_miss j 1b7 204000100
ocr.pf_l3_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604000100
ocr.pf_l3_rfo.l3_miss_local_dram.snoop_none j 1b7 84000100
ocr.pf_l3_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b800100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000100
ocr.pf_l3_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000100
ocr.pf_l3_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400100
ocr.pf_l3_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400100
ocr.pf_l3_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400100
ocr.pf_l3_rfo.supplier_none.any_snoop j 1b7 3f80020100
ocr.pf_l3_rfo.supplier_none.hit_other_core_fwd j 1b7 800020100
ocr.pf_l3_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020100
ocr.pf_l3_rfo.supplier_none.hitm_other_core j 1b7 1000020100
ocr.pf_l3_rfo.supplier_none.no_snoop_needed j 1b7 100020100
ocr.pf_l3_rfo.supplier_none.snoop_miss j 1b7 200020100
ocr.pf_l3_rfo.supplier_none.snoop_none j 1b7 80020100
ocr.prefetches.any_response lI 1b7 10470
ocr.prefetches.l3_hit u 1b7 3f803c27f0
ocr.prefetches.l3_miss lI 1b7 2184000470
ocr.prefetches.l3_miss_local u 1b7 3f844027f0
ocr.reads_to_core.any_response mqD 12a 3f3ffc4477
ocr.reads_to_core.any_response lI 1b7 10477
ocr.reads_to_core.any_response u 1b7 3f3ffc0477
ocr.reads_to_core.cxl_mem q 12a 703c04477
ocr.reads_to_core.dram mqD 12a 73c004477
ocr.reads_to_core.dram lI 1b7 184000477
ocr.reads_to_core.dram u 1b7 73c000477
ocr.reads_to_core.l3_hit a 12a 1f803c4477
ocr.reads_to_core.l3_hit mqD 12a 3f003c4477
ocr.reads_to_core.l3_hit y 12a 3f803c4477
ocr.reads_to_core.l3_hit dwA 12a 7e001e04477
ocr.reads_to_core.l3_hit lI 1b7 1f803c0477
ocr.reads_to_core.l3_hit u 1b7 3f003c0477
ocr.reads_to_core.l3_hit.snoop_hit_no_fwd mD 12a 4003c4477
ocr.reads_to_core.l3_hit.snoop_hit_no_fwd luI 1b7 4003c0477
ocr.reads_to_core.l3_hit.snoop_hit_with_fwd mD 12a 8003c4477
ocr.reads_to_core.l3_hit.snoop_hit_with_fwd luI 1b7 8003c0477
ocr.reads_to_core.l3_hit.snoop_hitm mqD 12a 10003c4477
ocr.reads_to_core.l3_hit.snoop_hitm luI 1b7 10003c0477
ocr.reads_to_core.l3_hit.snoop_miss lI 1b7 2003c0477
ocr.reads_to_core.l3_hit.snoop_not_needed lI 1b7 1003c0477
ocr.reads_to_core.l3_miss mqD 12a 3f3fc04477
ocr.reads_to_core.l3_miss lI 1b7 2184000477
ocr.reads_to_core.l3_miss u 1b7 3f3fc00477
ocr.reads_to_core.l3_miss_local mqD 12a 3f04c04477
ocr.reads_to_core.l3_miss_local lI 1b7 2184000477
ocr.reads_to_core.l3_miss_local u 1b7 3f04400477
ocr.reads_to_core.l3_miss_local_socket mqD 12a 70cc04477
ocr.reads_to_core.l3_miss_local_socket u 1b7 70cc00477
ocr.reads_to_core.local_cxl_mem q 12a 700c04477
ocr.reads_to_core.local_dram mqD 12a 104004477
ocr.reads_to_core.local_dram u 1b7 104000477
ocr.reads_to_core.local_dram lI 1b7 184000477
ocr.reads_to_core.local_pmm u 1b7 100400477
ocr.reads_to_core.local_socket_dram mqD 12a 70c004477
ocr.reads_to_core.local_socket_dram u 1b7 70c000477
ocr.reads_to_core.local_socket_pmm D 12a 700c04477
ocr.reads_to_core.local_socket_pmm u 1b7 700c00477
ocr.reads_to_core.outstanding lI 1b7 8000000000000477
ocr.reads_to_core.remote mqD 12a 3f33004477
ocr.reads_to_core.remote u 1b7 3f33000477
ocr.reads_to_core.remote_cache.snoop_fwd mqD 12a 1830004477
ocr.reads_to_core.remote_cache.snoop_fwd u 1b7 1830000477
ocr.reads_to_core.remote_cache.snoop_hit_with_fwd mqD 12a 830004477
ocr.reads_to_core.remote_cache.snoop_hit_with_fwd u 1b7 830000477
ocr.reads_to_core.remote_cache.snoop_hitm mqD 12a 1030004477
ocr.reads_to_core.remote_cache.snoop_hitm u 1b7 1030000477
ocr.reads_to_core.remote_cxl_mem q 12a 703004477
ocr.reads_to_core.remote_dram mqD 12a 730004477
ocr.reads_to_core.remote_dram u 1b7 730000477
ocr.reads_to_core.remote_memory mqD 12a 733004477
ocr.reads_to_core.remote_memory u 1b7 731800477
ocr.reads_to_core.remote_pmm D 12a 703004477
ocr.reads_to_core.remote_pmm u 1b7 703000477
ocr.reads_to_core.snc_cache.hit_with_fwd mqD 12a 808004477
ocr.reads_to_core.snc_cache.hit_with_fwd u 1b7 808000477
ocr.reads_to_core.snc_cache.hitm mqD 12a 1008004477
ocr.reads_to_core.snc_cache.hitm u 1b7 1008000477
ocr.reads_to_core.snc_dram mD 12a 708004477
ocr.reads_to_core.snc_dram u 1b7 708000477
ocr.reads_to_core.snc_pmm u 1b7 700800477
ocr.rfo_to_core.l3_hit_m mqD 12a 1f80040022
ocr.streaming_wr.any_response admqwyAD 12a 10800
ocr.streaming_wr.any_response bcelptuxzCEIJ 1b7 10800
ocr.streaming_wr.dram tC 1b7 184000800
ocr.streaming_wr.l3_hit mD 12a 80080800
ocr.streaming_wr.l3_hit lI 1b7 1f803c0800
ocr.streaming_wr.l3_hit u 1b7 80080800
ocr.streaming_wr.l3_hit.any tC 1b7 3fc03c0800
ocr.streaming_wr.l3_miss mD 12a 94000800
ocr.streaming_wr.l3_miss lI 1b7 2184000800
ocr.streaming_wr.l3_miss tC 1b7 3fffc00800
ocr.streaming_wr.l3_miss u 1b7 94000800
ocr.streaming_wr.l3_miss_local mD 12a 84000800
ocr.streaming_wr.l3_miss_local lI 1b7 2184000800
ocr.streaming_wr.l3_miss_local u 1b7 84000800
ocr.streaming_wr.local_dram tC 1b7 184000800
ocr.swpf_rd.any_response bc 1b7 14000
ocr.swpf_rd.dram bc 1b7 784004000
ocr.swpf_rd.l3_hit bc 1b7 1f803c4000
ocr.swpf_rd.l3_hit.snoop_hit_no_fwd bc 1b7 4003c4000
ocr.swpf_rd.l3_hit.snoop_hit_with_fwd bc 1b7 8003c4000
ocr.swpf_rd.l3_hit.snoop_hitm bc 1b7 10003c4000
ocr.swpf_rd.l3_miss bc 1b7 3f84404000
ocr.uc_rd.any_response lI 1b7 100000010000
ocr.uc_rd.dram lI 1b7 100184000000
ocr.uc_rd.l3_hit lI 1b7 101f803c0000
ocr.uc_rd.l3_hit.snoop_hit_no_fwd lI 1b7 1004003c0000
ocr.uc_rd.l3_hit.snoop_hit_with_fwd lI 1b7 1008003c0000
ocr.uc_rd.l3_hit.snoop_hitm lI 1b7 1010003c0000
ocr.uc_rd.l3_hit.snoop_miss lI 1b7 1002003c0000
ocr.uc_rd.l3_hit.snoop_not_needed lI 1b7 1001003c0000
ocr.uc_rd.l3_miss lI 1b7 102184000000
ocr.uc_rd.l3_miss_local lI 1b7 102184000000
ocr.uc_rd.local_dram lI 1b7 100184000000
ocr.uc_rd.outstanding lI 1b7 8000100000000000
ocr.uc_wr.any_response lI 1b7 200000010000
ocr.uc_wr.l3_hit lI 1b7 201f803c0000
ocr.uc_wr.l3_miss lI 1b7 202184000000
ocr.uc_wr.l3_miss_local lI 1b7 202184000000
ocr.write_estimate.memory mqD 12a fbff80822
ocr.write_estimate.memory u 1b7 fbff80822
ofb_full WX d601
offcore_requests.all_data_rd ghijrstuCGHJ 8b0
offcore_requests.all_requests admqwyAD 8021
offcore_requests.all_requests ghijtuCGHJ 80b0
offcore_requests.data_rd admqwyAD 821
offcore_requests.demand_code_rd admqwyAD 221
offcore_requests.demand_code_rd ghijrsuGH 2b0
offcore_requests.demand_data_rd admqwyAD 121
offcore_requests.demand_data_rd ghijrstuCGHJ 1b0
offcore_requests.demand_rfo admqwyAD 421
offcore_requests.demand_rfo ghijrstuCGHJ 4b0
offcore_requests.l3_miss_demand_data_rd admqwyAD 1021
offcore_requests.l3_miss_demand_data_rd jtuCGHJ 10b0
offcore_requests.mem_uc q 2021
offcore_requests_buffer.sq_full ghijrsGH 1b2
offcore_requests_outstanding.all_data_rd amD 820
offcore_requests_outstanding.all_data_rd ghijrstuCGHJ 860
offcore_requests_outstanding.cycles_with_data_rd admqwyAD 1000820
offcore_requests_outstanding.cycles_with_data_rd ghijrstuCGHJ 1000860
offcore_requests_outstanding.cycles_with_demand_code_rd admqwyAD 1000220
offcore_requests_outstanding.cycles_with_demand_code_rd jtuCGHJ 1000260
offcore_requests_outstanding.cycles_with_demand_data_rd admqwyAD 1000120
offcore_requests_outstanding.cycles_with_demand_data_rd ghijrsGHJ 1000160
offcore_requests_outstanding.cycles_with_demand_rfo admqwyAD 1000420
offcore_requests_outstanding.cycles_with_demand_rfo ghijrstuCGHJ 1000460
offcore_requests_outstanding.cycles_with_l3_miss_demand_data_rd dqwyA 1001020
offcore_requests_outstanding.cycles_with_l3_miss_demand_data_rd jtuCGH 1001060
offcore_requests_outstanding.data_rd admqwyAD 820
offcore_requests_outstanding.demand_code_rd admqwyAD 220
offcore_requests_outstanding.demand_code_rd ghijrsuGH 260
offcore_requests_outstanding.demand_data_rd admqwyAD 120
offcore_requests_outstanding.demand_data_rd ghijrstuCGHJ 160
offcore_requests_outstanding.demand_data_rd_ge_6 ghijrsGHJ 6000160
offcore_requests_outstanding.demand_rfo dqwyA 420
offcore_requests_outstanding.demand_rfo ghijrstCGHJ 460
offcore_requests_outstanding.l3_miss_demand_data_rd admqwyAD 1020
offcore_requests_outstanding.l3_miss_demand_data_rd juGH 1060
offcore_requests_outstanding.l3_miss_demand_data_rd_ge_6 juGH 6001060
offcore_response ghinorsvFGH 1b7
offcore_response.all_code_rd.l3_hit.hit_other_core_no_fwd r 1b7 4003c0244
offcore_response.all_code_rd.l3_miss.any_response r 1b7 3fffc00244
offcore_response.all_code_rd.l3_miss.local_dram r 1b7 100400244
offcore_response.all_code_rd.llc_hit.hit_other_core_no_fwd is 1b7 4003c0244
offcore_response.all_code_rd.llc_miss.any_response is 1b7 3fbfc00244
offcore_response.all_code_rd.llc_miss.local_dram s 1b7 600400244
offcore_response.all_code_rd.llc_miss.local_dram i 1b7 604000244
offcore_response.all_data_rd.any_response g 1b7 10091
offcore_response.all_data_rd.any_response jH 1b7 10491
offcore_response.all_data_rd.l3_hit.any_snoop g 1b7 3f803c0091
offcore_response.all_data_rd.l3_hit.any_snoop jH 1b7 3f803c0491
offcore_response.all_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0491
offcore_response.all_data_rd.l3_hit.hit_other_core_no_fwd r 1b7 4003c0091
offcore_response.all_data_rd.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0491
offcore_response.all_data_rd.l3_hit.hitm_other_core r 1b7 10003c0091
offcore_response.all_data_rd.l3_hit.hitm_other_core jH 1b7 10003c0491
offcore_response.all_data_rd.l3_hit.no_snoop_needed jH 1b7 1003c0491
offcore_response.all_data_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0091
offcore_response.all_data_rd.l3_hit.snoop_hit_with_fwd H 1b7 8003c0491
offcore_response.all_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0491
offcore_response.all_data_rd.l3_hit.snoop_hitm g 1b7 10003c0091
offcore_response.all_data_rd.l3_hit.snoop_miss g 1b7 2003c0091
offcore_response.all_data_rd.l3_hit.snoop_miss j 1b7 2003c0491
offcore_response.all_data_rd.l3_hit.snoop_non_dram g 1b7 20003c0091
offcore_response.all_data_rd.l3_hit.snoop_none g 1b7 803c0091
offcore_response.all_data_rd.l3_hit.snoop_none j 1b7 803c0491
offcore_response.all_data_rd.l3_hit.snoop_not_needed g 1b7 1003c0091
offcore_response.all_data_rd.l3_hit_e.any_snoop j 1b7 3f80080491
offcore_response.all_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080491
offcore_response.all_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080491
offcore_response.all_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080491
offcore_response.all_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080491
offcore_response.all_data_rd.l3_hit_e.snoop_miss j 1b7 200080491
offcore_response.all_data_rd.l3_hit_e.snoop_none j 1b7 80080491
offcore_response.all_data_rd.l3_hit_f.any_snoop j 1b7 3f80200491
offcore_response.all_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200491
offcore_response.all_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200491
offcore_response.all_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200491
offcore_response.all_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200491
offcore_response.all_data_rd.l3_hit_f.snoop_miss j 1b7 200200491
offcore_response.all_data_rd.l3_hit_f.snoop_none j 1b7 80200491
offcore_response.all_data_rd.l3_hit_m.any_snoop j 1b7 3f80040491
offcore_response.all_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040491
offcore_response.all_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040491
offcore_response.all_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040491
offcore_response.all_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040491
offcore_response.all_data_rd.l3_hit_m.snoop_miss j 1b7 200040491
offcore_response.all_data_rd.l3_hit_m.snoop_none j 1b7 80040491
offcore_response.all_data_rd.l3_hit_s.any_snoop j 1b7 3f80100491
offcore_response.all_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100491
offcore_response.all_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100491
offcore_response.all_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100491
offcore_response.all_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100491
offcore_response.all_data_rd.l3_hit_s.snoop_miss j 1b7 200100491
offcore_response.all_data_rd.l3_hit_s.snoop_none j 1b7 80100491
offcore_response.all_data_rd.l3_miss.any_response r 1b7 3fffc00091
offcore_response.all_data_rd.l3_miss.any_snoop jH 1b7 3fbc000491
offcore_response.all_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000491
offcore_response.all_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000491
offcore_response.all_data_rd.l3_miss.hitm_other_core j 1b7 103c000491
offcore_response.all_data_rd.l3_miss.local_dram r 1b7 100400091
offcore_response.all_data_rd.l3_miss.no_snoop_needed j 1b7 13c000491
offcore_response.all_data_rd.l3_miss.remote_hit_forward jH 1b7 83fc00491
offcore_response.all_data_rd.l3_miss.remote_hitm jH 1b7 103fc00491
offcore_response.all_data_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000091
offcore_response.all_data_rd.l3_miss.snoop_miss g 1b7 23c000091
offcore_response.all_data_rd.l3_miss.snoop_miss j 1b7 23c000491
offcore_response.all_data_rd.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00491
offcore_response.all_data_rd.l3_miss.snoop_none g 1b7 bc000091
offcore_response.all_data_rd.l3_miss.snoop_none j 1b7 bc000491
offcore_response.all_data_rd.l3_miss.snoop_not_needed g 1b7 13c000091
offcore_response.all_data_rd.l3_miss_local_dram.any_snoop g 1b7 3f84000091
offcore_response.all_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000491
offcore_response.all_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000491
offcore_response.all_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000491
offcore_response.all_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000491
offcore_response.all_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000491
offcore_response.all_data_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000091
offcore_response.all_data_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000091
offcore_response.all_data_rd.l3_miss_local_dram.snoop_miss g 1b7 204000091
offcore_response.all_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000491
offcore_response.all_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000491
offcore_response.all_data_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000091
offcore_response.all_data_rd.l3_miss_local_dram.snoop_none g 1b7 84000091
offcore_response.all_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000491
offcore_response.all_data_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000091
offcore_response.all_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000491
offcore_response.all_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000491
offcore_response.all_data_rd.llc_hit.hit_other_core_no_fwd is 1b7 4003c0091
offcore_response.all_data_rd.llc_hit.hitm_other_core is 1b7 10003c0091
offcore_response.all_data_rd.llc_miss.any_response is 1b7 3fbfc00091
offcore_response.all_data_rd.llc_miss.local_dram s 1b7 600400091
offcore_response.all_data_rd.llc_miss.local_dram i 1b7 604000091
offcore_response.all_data_rd.llc_miss.remote_dram i 1b7 63bc00091
offcore_response.all_data_rd.llc_miss.remote_dram s 1b7 63f800091
offcore_response.all_data_rd.llc_miss.remote_hit_forward s 1b7 83fc00091
offcore_response.all_data_rd.llc_miss.remote_hit_forward i 1b7 87fc00091
offcore_response.all_data_rd.llc_miss.remote_hitm is 1b7 103fc00091
offcore_response.all_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400491
offcore_response.all_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400491
offcore_response.all_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400491
offcore_response.all_data_rd.supplier_none.any_snoop g 1b7 3f80020091
offcore_response.all_data_rd.supplier_none.any_snoop j 1b7 3f80020491
offcore_response.all_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020491
offcore_response.all_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020491
offcore_response.all_data_rd.supplier_none.hitm_other_core j 1b7 1000020491
offcore_response.all_data_rd.supplier_none.no_snoop_needed j 1b7 100020491
offcore_response.all_data_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020091
offcore_response.all_data_rd.supplier_none.snoop_hitm g 1b7 1000020091
offcore_response.all_data_rd.supplier_none.snoop_miss g 1b7 200020091
offcore_response.all_data_rd.supplier_none.snoop_miss j 1b7 200020491
offcore_response.all_data_rd.supplier_none.snoop_non_dram g 1b7 2000020091
offcore_response.all_data_rd.supplier_none.snoop_none g 1b7 80020091
offcore_response.all_data_rd.supplier_none.snoop_none j 1b7 80020491
offcore_response.all_data_rd.supplier_none.snoop_not_needed g 1b7 100020091
offcore_response.all_pf_code_rd.any_response g 1b7 10240
offcore_response.all_pf_code_rd.l3_hit.any_snoop g 1b7 3f803c0240
offcore_response.all_pf_code_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0240
offcore_response.all_pf_code_rd.l3_hit.snoop_hitm g 1b7 10003c0240
offcore_response.all_pf_code_rd.l3_hit.snoop_miss g 1b7 2003c0240
offcore_response.all_pf_code_rd.l3_hit.snoop_non_dram g 1b7 20003c0240
offcore_response.all_pf_code_rd.l3_hit.snoop_none g 1b7 803c0240
offcore_response.all_pf_code_rd.l3_hit.snoop_not_needed g 1b7 1003c0240
offcore_response.all_pf_code_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000240
offcore_response.all_pf_code_rd.l3_miss.snoop_miss g 1b7 23c000240
offcore_response.all_pf_code_rd.l3_miss.snoop_none g 1b7 bc000240
offcore_response.all_pf_code_rd.l3_miss.snoop_not_needed g 1b7 13c000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.any_snoop g 1b7 3f84000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.snoop_miss g 1b7 204000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.snoop_none g 1b7 84000240
offcore_response.all_pf_code_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000240
offcore_response.all_pf_code_rd.supplier_none.any_snoop g 1b7 3f80020240
offcore_response.all_pf_code_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020240
offcore_response.all_pf_code_rd.supplier_none.snoop_hitm g 1b7 1000020240
offcore_response.all_pf_code_rd.supplier_none.snoop_miss g 1b7 200020240
offcore_response.all_pf_code_rd.supplier_none.snoop_non_dram g 1b7 2000020240
offcore_response.all_pf_code_rd.supplier_none.snoop_none g 1b7 80020240
offcore_response.all_pf_code_rd.supplier_none.snoop_not_needed g 1b7 100020240
offcore_response.all_pf_data_rd.any_response g 1b7 10090
offcore_response.all_pf_data_rd.any_response jH 1b7 10490
offcore_response.all_pf_data_rd.l3_hit.any_snoop g 1b7 3f803c0090
offcore_response.all_pf_data_rd.l3_hit.any_snoop jH 1b7 3f803c0490
offcore_response.all_pf_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0490
offcore_response.all_pf_data_rd.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0490
offcore_response.all_pf_data_rd.l3_hit.hitm_other_core jH 1b7 10003c0490
offcore_response.all_pf_data_rd.l3_hit.no_snoop_needed jH 1b7 1003c0490
offcore_response.all_pf_data_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0090
offcore_response.all_pf_data_rd.l3_hit.snoop_hit_with_fwd H 1b7 8003c0490
offcore_response.all_pf_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0490
offcore_response.all_pf_data_rd.l3_hit.snoop_hitm g 1b7 10003c0090
offcore_response.all_pf_data_rd.l3_hit.snoop_miss g 1b7 2003c0090
offcore_response.all_pf_data_rd.l3_hit.snoop_miss j 1b7 2003c0490
offcore_response.all_pf_data_rd.l3_hit.snoop_non_dram g 1b7 20003c0090
offcore_response.all_pf_data_rd.l3_hit.snoop_none g 1b7 803c0090
offcore_response.all_pf_data_rd.l3_hit.snoop_none j 1b7 803c0490
offcore_response.all_pf_data_rd.l3_hit.snoop_not_needed g 1b7 1003c0090
offcore_response.all_pf_data_rd.l3_hit_e.any_snoop j 1b7 3f80080490
offcore_response.all_pf_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080490
offcore_response.all_pf_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080490
offcore_response.all_pf_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080490
offcore_response.all_pf_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080490
offcore_response.all_pf_data_rd.l3_hit_e.snoop_miss j 1b7 200080490
offcore_response.all_pf_data_rd.l3_hit_e.snoop_none j 1b7 80080490
offcore_response.all_pf_data_rd.l3_hit_f.any_snoop j 1b7 3f80200490
offcore_response.all_pf_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200490
offcore_response.all_pf_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200490
offcore_response.all_pf_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200490
offcore_response.all_pf_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200490
offcore_response.all_pf_data_rd.l3_hit_f.snoop_miss j 1b7 200200490
offcore_response.all_pf_data_rd.l3_hit_f.snoop_none j 1b7 80200490
offcore_response.all_pf_data_rd.l3_hit_m.any_snoop j 1b7 3f80040490
offcore_response.all_pf_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040490
offcore_response.all_pf_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040490
offcore_response.all_pf_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040490
offcore_response.all_pf_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040490
offcore_response.all_pf_data_rd.l3_hit_m.snoop_miss j 1b7 200040490
offcore_response.all_pf_data_rd.l3_hit_m.snoop_none j 1b7 80040490
offcore_response.all_pf_data_rd.l3_hit_s.any_snoop j 1b7 3f80100490
offcore_response.all_pf_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100490
offcore_response.all_pf_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100490
offcore_response.all_pf_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100490
offcore_response.all_pf_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100490
offcore_response.all_pf_data_rd.l3_hit_s.snoop_miss j 1b7 200100490
offcore_response.all_pf_data_rd.l3_hit_s.snoop_none j 1b7 80100490
offcore_response.all_pf_data_rd.l3_miss.any_snoop jH 1b7 3fbc000490
offcore_response.all_pf_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000490
offcore_response.all_pf_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000490
offcore_response.all_pf_data_rd.l3_miss.hitm_other_core j 1b7 103c000490
offcore_response.all_pf_data_rd.l3_miss.no_snoop_needed j 1b7 13c000490
offcore_response.all_pf_data_rd.l3_miss.remote_hit_forward jH 1b7 83fc00490
offcore_response.all_pf_data_rd.l3_miss.remote_hitm jH 1b7 103fc00490
offcore_response.all_pf_data_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000090
offcore_response.all_pf_data_rd.l3_miss.snoop_miss g 1b7 23c000090
offcore_response.all_pf_data_rd.l3_miss.snoop_miss j 1b7 23c000490
offcore_response.all_pf_data_rd.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00490
offcore_response.all_pf_data_rd.l3_miss.snoop_none g 1b7 bc000090
offcore_response.all_pf_data_rd.l3_miss.snoop_none j 1b7 bc000490
offcore_response.all_pf_data_rd.l3_miss.snoop_not_needed g 1b7 13c000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.any_snoop g 1b7 3f84000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.any_snoop j 1b7 3f84000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_miss g 1b7 204000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_miss j 1b7 204000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_none g 1b7 84000090
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_none j 1b7 84000490
offcore_response.all_pf_data_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000090
offcore_response.all_pf_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000490
offcore_response.all_pf_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000490
offcore_response.all_pf_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400490
offcore_response.all_pf_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400490
offcore_response.all_pf_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400490
offcore_response.all_pf_data_rd.supplier_none.any_snoop g 1b7 3f80020090
offcore_response.all_pf_data_rd.supplier_none.any_snoop j 1b7 3f80020490
offcore_response.all_pf_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020490
offcore_response.all_pf_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020490
offcore_response.all_pf_data_rd.supplier_none.hitm_other_core j 1b7 1000020490
offcore_response.all_pf_data_rd.supplier_none.no_snoop_needed j 1b7 100020490
offcore_response.all_pf_data_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020090
offcore_response.all_pf_data_rd.supplier_none.snoop_hitm g 1b7 1000020090
offcore_response.all_pf_data_rd.supplier_none.snoop_miss g 1b7 200020090
offcore_response.all_pf_data_rd.supplier_none.snoop_miss j 1b7 200020490
offcore_response.all_pf_data_rd.supplier_none.snoop_non_dram g 1b7 2000020090
offcore_response.all_pf_data_rd.supplier_none.snoop_none g 1b7 80020090
offcore_response.all_pf_data_rd.supplier_none.snoop_none j 1b7 80020490
offcore_response.all_pf_data_rd.supplier_none.snoop_not_needed g 1b7 100020090
offcore_response.all_pf_rfo.any_response gjH 1b7 10120
offcore_response.all_pf_rfo.l3_hit.any_snoop gjH 1b7 3f803c0120
offcore_response.all_pf_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0120
offcore_response.all_pf_rfo.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0120
offcore_response.all_pf_rfo.l3_hit.hitm_other_core jH 1b7 10003c0120
offcore_response.all_pf_rfo.l3_hit.no_snoop_needed jH 1b7 1003c0120
offcore_response.all_pf_rfo.l3_hit.snoop_hit_no_fwd g 1b7 4003c0120
offcore_response.all_pf_rfo.l3_hit.snoop_hit_with_fwd H 1b7 8003c0120
offcore_response.all_pf_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0120
offcore_response.all_pf_rfo.l3_hit.snoop_hitm g 1b7 10003c0120
offcore_response.all_pf_rfo.l3_hit.snoop_miss gj 1b7 2003c0120
offcore_response.all_pf_rfo.l3_hit.snoop_non_dram g 1b7 20003c0120
offcore_response.all_pf_rfo.l3_hit.snoop_none gj 1b7 803c0120
offcore_response.all_pf_rfo.l3_hit.snoop_not_needed g 1b7 1003c0120
offcore_response.all_pf_rfo.l3_hit_e.any_snoop j 1b7 3f80080120
offcore_response.all_pf_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080120
offcore_response.all_pf_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080120
offcore_response.all_pf_rfo.l3_hit_e.hitm_other_core j 1b7 1000080120
offcore_response.all_pf_rfo.l3_hit_e.no_snoop_needed j 1b7 100080120
offcore_response.all_pf_rfo.l3_hit_e.snoop_miss j 1b7 200080120
offcore_response.all_pf_rfo.l3_hit_e.snoop_none j 1b7 80080120
offcore_response.all_pf_rfo.l3_hit_f.any_snoop j 1b7 3f80200120
offcore_response.all_pf_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200120
offcore_response.all_pf_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200120
offcore_response.all_pf_rfo.l3_hit_f.hitm_other_core j 1b7 1000200120
offcore_response.all_pf_rfo.l3_hit_f.no_snoop_needed j 1b7 100200120
offcore_response.all_pf_rfo.l3_hit_f.snoop_miss j 1b7 200200120
offcore_response.all_pf_rfo.l3_hit_f.snoop_none j 1b7 80200120
offcore_response.all_pf_rfo.l3_hit_m.any_snoop j 1b7 3f80040120
offcore_response.all_pf_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040120
offcore_response.all_pf_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040120
offcore_response.all_pf_rfo.l3_hit_m.hitm_other_core j 1b7 1000040120
offcore_response.all_pf_rfo.l3_hit_m.no_snoop_needed j 1b7 100040120
offcore_response.all_pf_rfo.l3_hit_m.snoop_miss j 1b7 200040120
offcore_response.all_pf_rfo.l3_hit_m.snoop_none j 1b7 80040120
offcore_response.all_pf_rfo.l3_hit_s.any_snoop j 1b7 3f80100120
offcore_response.all_pf_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100120
offcore_response.all_pf_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100120
offcore_response.all_pf_rfo.l3_hit_s.hitm_other_core j 1b7 1000100120
offcore_response.all_pf_rfo.l3_hit_s.no_snoop_needed j 1b7 100100120
offcore_response.all_pf_rfo.l3_hit_s.snoop_miss j 1b7 200100120
offcore_response.all_pf_rfo.l3_hit_s.snoop_none j 1b7 80100120
offcore_response.all_pf_rfo.l3_miss.any_snoop jH 1b7 3fbc000120
offcore_response.all_pf_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000120
offcore_response.all_pf_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000120
offcore_response.all_pf_rfo.l3_miss.hitm_other_core j 1b7 103c000120
offcore_response.all_pf_rfo.l3_miss.no_snoop_needed j 1b7 13c000120
offcore_response.all_pf_rfo.l3_miss.remote_hit_forward jH 1b7 83fc00120
offcore_response.all_pf_rfo.l3_miss.remote_hitm jH 1b7 103fc00120
offcore_response.all_pf_rfo.l3_miss.snoop_hit_no_fwd g 1b7 43c000120
offcore_response.all_pf_rfo.l3_miss.snoop_miss gj 1b7 23c000120
offcore_response.all_pf_rfo.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00120
offcore_response.all_pf_rfo.l3_miss.snoop_none gj 1b7 bc000120
offcore_response.all_pf_rfo.l3_miss.snoop_not_needed g 1b7 13c000120
offcore_response.all_pf_rfo.l3_miss_local_dram.any_snoop gj 1b7 3f84000120
offcore_response.all_pf_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000120
offcore_response.all_pf_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000120
offcore_response.all_pf_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000120
offcore_response.all_pf_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_hitm g 1b7 1004000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_miss gj 1b7 204000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_non_dram g 1b7 2004000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_none gj 1b7 84000120
offcore_response.all_pf_rfo.l3_miss_local_dram.snoop_not_needed g 1b7 104000120
offcore_response.all_pf_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000120
offcore_response.all_pf_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000120
offcore_response.all_pf_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400120
offcore_response.all_pf_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400120
offcore_response.all_pf_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400120
offcore_response.all_pf_rfo.supplier_none.any_snoop gj 1b7 3f80020120
offcore_response.all_pf_rfo.supplier_none.hit_other_core_fwd j 1b7 800020120
offcore_response.all_pf_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020120
offcore_response.all_pf_rfo.supplier_none.hitm_other_core j 1b7 1000020120
offcore_response.all_pf_rfo.supplier_none.no_snoop_needed j 1b7 100020120
offcore_response.all_pf_rfo.supplier_none.snoop_hit_no_fwd g 1b7 400020120
offcore_response.all_pf_rfo.supplier_none.snoop_hitm g 1b7 1000020120
offcore_response.all_pf_rfo.supplier_none.snoop_miss gj 1b7 200020120
offcore_response.all_pf_rfo.supplier_none.snoop_non_dram g 1b7 2000020120
offcore_response.all_pf_rfo.supplier_none.snoop_none gj 1b7 80020120
offcore_response.all_pf_rfo.supplier_none.snoop_not_needed g 1b7 100020120
offcore_response.all_reads.any_response j 1b7 107f7
offcore_response.all_reads.l3_hit.any_snoop j 1b7 3f803c07f7
offcore_response.all_reads.l3_hit.hit_other_core_fwd jH 1b7 8003c07f7
offcore_response.all_reads.l3_hit.hit_other_core_no_fwd jr 1b7 4003c07f7
offcore_response.all_reads.l3_hit.hitm_other_core jr 1b7 10003c07f7
offcore_response.all_reads.l3_hit.no_snoop_needed j 1b7 1003c07f7
offcore_response.all_reads.l3_hit.snoop_hit_with_fwd j 1b7 8007c07f7
offcore_response.all_reads.l3_hit.snoop_miss j 1b7 2003c07f7
offcore_response.all_reads.l3_hit.snoop_none j 1b7 803c07f7
offcore_response.all_reads.l3_hit_e.any_snoop j 1b7 3f800807f7
offcore_response.all_reads.l3_hit_e.hit_other_core_fwd j 1b7 8000807f7
offcore_response.all_reads.l3_hit_e.hit_other_core_no_fwd j 1b7 4000807f7
offcore_response.all_reads.l3_hit_e.hitm_other_core j 1b7 10000807f7
offcore_response.all_reads.l3_hit_e.no_snoop_needed j 1b7 1000807f7
offcore_response.all_reads.l3_hit_e.snoop_miss j 1b7 2000807f7
offcore_response.all_reads.l3_hit_e.snoop_none j 1b7 800807f7
offcore_response.all_reads.l3_hit_f.any_snoop j 1b7 3f802007f7
offcore_response.all_reads.l3_hit_f.hit_other_core_fwd j 1b7 8002007f7
offcore_response.all_reads.l3_hit_f.hit_other_core_no_fwd j 1b7 4002007f7
offcore_response.all_reads.l3_hit_f.hitm_other_core j 1b7 10002007f7
offcore_response.all_reads.l3_hit_f.no_snoop_needed j 1b7 1002007f7
offcore_response.all_reads.l3_hit_f.snoop_miss j 1b7 2002007f7
offcore_response.all_reads.l3_hit_f.snoop_none j 1b7 802007f7
offcore_response.all_reads.l3_hit_m.any_snoop j 1b7 3f800407f7
offcore_response.all_reads.l3_hit_m.hit_other_core_fwd j 1b7 8000407f7
offcore_response.all_reads.l3_hit_m.hit_other_core_no_fwd j 1b7 4000407f7
offcore_response.all_reads.l3_hit_m.hitm_other_core j 1b7 10000407f7
offcore_response.all_reads.l3_hit_m.no_snoop_needed j 1b7 1000407f7
offcore_response.all_reads.l3_hit_m.snoop_miss j 1b7 2000407f7
offcore_response.all_reads.l3_hit_m.snoop_none j 1b7 800407f7
offcore_response.all_reads.l3_hit_s.any_snoop j 1b7 3f801007f7
offcore_response.all_reads.l3_hit_s.hit_other_core_fwd j 1b7 8001007f7
offcore_response.all_reads.l3_hit_s.hit_other_core_no_fwd j 1b7 4001007f7
offcore_response.all_reads.l3_hit_s.hitm_other_core j 1b7 10001007f7
offcore_response.all_reads.l3_hit_s.no_snoop_needed j 1b7 1001007f7
offcore_response.all_reads.l3_hit_s.snoop_miss j 1b7 2001007f7
offcore_response.all_reads.l3_hit_s.snoop_none j 1b7 801007f7
offcore_response.all_reads.l3_miss.any_response r 1b7 3fffc007f7
offcore_response.all_reads.l3_miss.any_snoop j 1b7 3fbc0007f7
offcore_response.all_reads.l3_miss.hit_other_core_fwd j 1b7 83c0007f7
offcore_response.all_reads.l3_miss.hit_other_core_no_fwd j 1b7 43c0007f7
offcore_response.all_reads.l3_miss.hitm_other_core j 1b7 103c0007f7
offcore_response.all_reads.l3_miss.local_dram r 1b7 1004007f7
offcore_response.all_reads.l3_miss.no_snoop_needed j 1b7 13c0007f7
offcore_response.all_reads.l3_miss.remote_hit_forward j 1b7 83fc007f7
offcore_response.all_reads.l3_miss.remote_hitm j 1b7 103fc007f7
offcore_response.all_reads.l3_miss.snoop_miss j 1b7 23c0007f7
offcore_response.all_reads.l3_miss.snoop_none j 1b7 bc0007f7
offcore_response.all_reads.l3_miss_local_dram.any_snoop j 1b7 3f840007f7
offcore_response.all_reads.l3_miss_local_dram.hit_other_core_fwd j 1b7 8040007f7
offcore_response.all_reads.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 4040007f7
offcore_response.all_reads.l3_miss_local_dram.hitm_other_core j 1b7 10040007f7
offcore_response.all_reads.l3_miss_local_dram.no_snoop_needed j 1b7 1040007f7
offcore_response.all_reads.l3_miss_local_dram.snoop_miss j 1b7 2040007f7
offcore_response.all_reads.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 6040007f7
offcore_response.all_reads.l3_miss_local_dram.snoop_none j 1b7 840007f7
offcore_response.all_reads.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b8007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f900007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 8100007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 4100007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 10100007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 1100007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.snoop_miss j 1b7 2100007f7
offcore_response.all_reads.l3_miss_remote_hop1_dram.snoop_none j 1b7 900007f7
offcore_response.all_reads.llc_hit.hit_other_core_no_fwd is 1b7 4003c07f7
offcore_response.all_reads.llc_hit.hitm_other_core is 1b7 10003c07f7
offcore_response.all_reads.llc_miss.any_response is 1b7 3fbfc007f7
offcore_response.all_reads.llc_miss.local_dram s 1b7 6004007f7
offcore_response.all_reads.llc_miss.local_dram i 1b7 6040007f7
offcore_response.all_reads.llc_miss.remote_dram i 1b7 63bc007f7
offcore_response.all_reads.llc_miss.remote_dram s 1b7 63f8007f7
offcore_response.all_reads.llc_miss.remote_hit_forward s 1b7 83fc007f7
offcore_response.all_reads.llc_miss.remote_hit_forward i 1b7 87fc007f7
offcore_response.all_reads.llc_miss.remote_hitm is 1b7 103fc007f7
offcore_response.all_reads.pmm_hit_local_pmm.any_snoop j 1b7 3f804007f7
offcore_response.all_reads.pmm_hit_local_pmm.snoop_none j 1b7 804007f7
offcore_response.all_reads.pmm_hit_local_pmm.snoop_not_needed j 1b7 1004007f7
offcore_response.all_reads.supplier_none.any_snoop j 1b7 3f800207f7
offcore_response.all_reads.supplier_none.hit_other_core_fwd j 1b7 8000207f7
offcore_response.all_reads.supplier_none.hit_other_core_no_fwd j 1b7 4000207f7
offcore_response.all_reads.supplier_none.hitm_other_core j 1b7 10000207f7
offcore_response.all_reads.supplier_none.no_snoop_needed j 1b7 1000207f7
offcore_response.all_reads.supplier_none.snoop_miss j 1b7 2000207f7
offcore_response.all_reads.supplier_none.snoop_none j 1b7 800207f7
offcore_response.all_requests.l3_hit.any_response r 1b7 3f803c8fff
offcore_response.all_requests.l3_miss.any_response r 1b7 3fffc08fff
offcore_response.all_requests.llc_hit.any_response is 1b7 3f803c8fff
offcore_response.all_requests.llc_miss.any_response is 1b7 3fbfc08fff
offcore_response.all_rfo.any_response gjH 1b7 10122
offcore_response.all_rfo.l3_hit.any_snoop gjH 1b7 3f803c0122
offcore_response.all_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0122
offcore_response.all_rfo.l3_hit.hit_other_core_no_fwd jrH 1b7 4003c0122
offcore_response.all_rfo.l3_hit.hitm_other_core jrH 1b7 10003c0122
offcore_response.all_rfo.l3_hit.no_snoop_needed jH 1b7 1003c0122
offcore_response.all_rfo.l3_hit.snoop_hit_no_fwd g 1b7 4003c0122
offcore_response.all_rfo.l3_hit.snoop_hit_with_fwd H 1b7 8003c0122
offcore_response.all_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0122
offcore_response.all_rfo.l3_hit.snoop_hitm g 1b7 10003c0122
offcore_response.all_rfo.l3_hit.snoop_miss gj 1b7 2003c0122
offcore_response.all_rfo.l3_hit.snoop_non_dram g 1b7 20003c0122
offcore_response.all_rfo.l3_hit.snoop_none gj 1b7 803c0122
offcore_response.all_rfo.l3_hit.snoop_not_needed g 1b7 1003c0122
offcore_response.all_rfo.l3_hit_e.any_snoop j 1b7 3f80080122
offcore_response.all_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080122
offcore_response.all_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080122
offcore_response.all_rfo.l3_hit_e.hitm_other_core j 1b7 1000080122
offcore_response.all_rfo.l3_hit_e.no_snoop_needed j 1b7 100080122
offcore_response.all_rfo.l3_hit_e.snoop_miss j 1b7 200080122
offcore_response.all_rfo.l3_hit_e.snoop_none j 1b7 80080122
offcore_response.all_rfo.l3_hit_f.any_snoop j 1b7 3f80200122
offcore_response.all_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200122
offcore_response.all_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200122
offcore_response.all_rfo.l3_hit_f.hitm_other_core j 1b7 1000200122
offcore_response.all_rfo.l3_hit_f.no_snoop_needed j 1b7 100200122
offcore_response.all_rfo.l3_hit_f.snoop_miss j 1b7 200200122
offcore_response.all_rfo.l3_hit_f.snoop_none j 1b7 80200122
offcore_response.all_rfo.l3_hit_m.any_snoop j 1b7 3f80040122
offcore_response.all_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040122
offcore_response.all_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040122
offcore_response.all_rfo.l3_hit_m.hitm_other_core j 1b7 1000040122
offcore_response.all_rfo.l3_hit_m.no_snoop_needed j 1b7 100040122
offcore_response.all_rfo.l3_hit_m.snoop_miss j 1b7 200040122
offcore_response.all_rfo.l3_hit_m.snoop_none j 1b7 80040122
offcore_response.all_rfo.l3_hit_s.any_snoop j 1b7 3f80100122
offcore_response.all_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100122
offcore_response.all_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100122
offcore_response.all_rfo.l3_hit_s.hitm_other_core j 1b7 1000100122
offcore_response.all_rfo.l3_hit_s.no_snoop_needed j 1b7 100100122
offcore_response.all_rfo.l3_hit_s.snoop_miss j 1b7 200100122
offcore_response.all_rfo.l3_hit_s.snoop_none j 1b7 80100122
offcore_response.all_rfo.l3_miss.any_response r 1b7 3fffc00122
offcore_response.all_rfo.l3_miss.any_snoop jH 1b7 3fbc000122
offcore_response.all_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000122
offcore_response.all_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000122
offcore_response.all_rfo.l3_miss.hitm_other_core j 1b7 103c000122
offcore_response.all_rfo.l3_miss.local_dram r 1b7 100400122
offcore_response.all_rfo.l3_miss.no_snoop_needed j 1b7 13c000122
offcore_response.all_rfo.l3_miss.remote_hit_forward jH 1b7 83fc00122
offcore_response.all_rfo.l3_miss.remote_hitm jH 1b7 103fc00122
offcore_response.all_rfo.l3_miss.snoop_hit_no_fwd g 1b7 43c000122
offcore_response.all_rfo.l3_miss.snoop_miss gj 1b7 23c000122
offcore_response.all_rfo.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00122
offcore_response.all_rfo.l3_miss.snoop_none gj 1b7 bc000122
offcore_response.all_rfo.l3_miss.snoop_not_needed g 1b7 13c000122
offcore_response.all_rfo.l3_miss_local_dram.any_snoop gj 1b7 3f84000122
offcore_response.all_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000122
offcore_response.all_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000122
offcore_response.all_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000122
offcore_response.all_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_hitm g 1b7 1004000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_miss gj 1b7 204000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_non_dram g 1b7 2004000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_none gj 1b7 84000122
offcore_response.all_rfo.l3_miss_local_dram.snoop_not_needed g 1b7 104000122
offcore_response.all_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000122
offcore_response.all_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000122
offcore_response.all_rfo.llc_hit.hit_other_core_no_fwd is 1b7 4003c0122
offcore_response.all_rfo.llc_hit.hitm_other_core is 1b7 10003c0122
offcore_response.all_rfo.llc_miss.any_response is 1b7 3fbfc00122
offcore_response.all_rfo.llc_miss.local_dram s 1b7 600400122
offcore_response.all_rfo.llc_miss.local_dram i 1b7 604000122
offcore_response.all_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400122
offcore_response.all_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400122
offcore_response.all_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400122
offcore_response.all_rfo.supplier_none.any_snoop gj 1b7 3f80020122
offcore_response.all_rfo.supplier_none.hit_other_core_fwd j 1b7 800020122
offcore_response.all_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020122
offcore_response.all_rfo.supplier_none.hitm_other_core j 1b7 1000020122
offcore_response.all_rfo.supplier_none.no_snoop_needed j 1b7 100020122
offcore_response.all_rfo.supplier_none.snoop_hit_no_fwd g 1b7 400020122
offcore_response.all_rfo.supplier_none.snoop_hitm g 1b7 1000020122
offcore_response.all_rfo.supplier_none.snoop_miss gj 1b7 200020122
offcore_response.all_rfo.supplier_none.snoop_non_dram g 1b7 2000020122
offcore_response.all_rfo.supplier_none.snoop_none gj 1b7 80020122
offcore_response.all_rfo.supplier_none.snoop_not_needed g 1b7 100020122
offcore_response.any_code_rd.any_response vF 1b7 10044
offcore_response.any_code_rd.ddr v 1b7 181800044
offcore_response.any_code_rd.ddr_far v 1b7 101000044
offcore_response.any_code_rd.ddr_near v 1b7 80800044
offcore_response.any_code_rd.l2_hit_far_tile v 1b7 1800400044
offcore_response.any_code_rd.l2_hit_far_tile_e_f v 1b7 800400044
offcore_response.any_code_rd.l2_hit_far_tile_m v 1b7 1000400044
offcore_response.any_code_rd.l2_hit_near_tile v 1b7 1800180044
offcore_response.any_code_rd.l2_hit_near_tile_e_f v 1b7 800080044
offcore_response.any_code_rd.l2_hit_near_tile_m v 1b7 1000080044
offcore_response.any_code_rd.l2_hit_this_tile_e v 1b7 4000044
offcore_response.any_code_rd.l2_hit_this_tile_f v 1b7 10000044
offcore_response.any_code_rd.l2_hit_this_tile_m v 1b7 2000044
offcore_response.any_code_rd.l2_hit_this_tile_s v 1b7 8000044
offcore_response.any_code_rd.l2_miss.any F 1b7 1680000044
offcore_response.any_code_rd.l2_miss.hit_other_core_no_fwd F 1b7 400000044
offcore_response.any_code_rd.l2_miss.hitm_other_core F 1b7 1000000044
offcore_response.any_code_rd.l2_miss.snoop_miss F 1b7 200000044
offcore_response.any_code_rd.mcdram v 1b7 180600044
offcore_response.any_code_rd.mcdram_far v 1b7 100400044
offcore_response.any_code_rd.mcdram_near v 1b7 80200044
offcore_response.any_code_rd.outstanding v 1b7 4000000044
offcore_response.any_data_rd.any_response ovF 1b7 13091
offcore_response.any_data_rd.ddr v 1b7 181803091
offcore_response.any_data_rd.ddr_far v 1b7 101003091
offcore_response.any_data_rd.ddr_near v 1b7 80803091
offcore_response.any_data_rd.l2_hit no 1b7 43091
offcore_response.any_data_rd.l2_hit_far_tile v 1b7 1800403091
offcore_response.any_data_rd.l2_hit_far_tile_e_f v 1b7 800403091
offcore_response.any_data_rd.l2_hit_far_tile_m v 1b7 1000403091
offcore_response.any_data_rd.l2_hit_near_tile v 1b7 1800183091
offcore_response.any_data_rd.l2_hit_near_tile_e_f v 1b7 800083091
offcore_response.any_data_rd.l2_hit_near_tile_m v 1b7 1000083091
offcore_response.any_data_rd.l2_hit_this_tile_e v 1b7 4003091
offcore_response.any_data_rd.l2_hit_this_tile_f v 1b7 10003091
offcore_response.any_data_rd.l2_hit_this_tile_m v 1b7 2003091
offcore_response.any_data_rd.l2_hit_this_tile_s v 1b7 8003091
offcore_response.any_data_rd.l2_miss.any F 1b7 1680003091
offcore_response.any_data_rd.l2_miss.any n 1b7 3600003091
offcore_response.any_data_rd.l2_miss.hit_other_core_no_fwd nF 1b7 400003091
offcore_response.any_data_rd.l2_miss.hitm_other_core noF 1b7 1000003091
offcore_response.any_data_rd.l2_miss.snoop_miss F 1b7 200003091
offcore_response.any_data_rd.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200003091
offcore_response.any_data_rd.mcdram v 1b7 180603091
offcore_response.any_data_rd.mcdram_far v 1b7 100403091
offcore_response.any_data_rd.mcdram_near v 1b7 80203091
offcore_response.any_data_rd.outstanding ov 1b7 4000003091
offcore_response.any_pf_data_rd.any_response o 1b7 13010
offcore_response.any_pf_data_rd.l2_hit no 1b7 43010
offcore_response.any_pf_data_rd.l2_miss.any n 1b7 3600003010
offcore_response.any_pf_data_rd.l2_miss.hit_other_core_no_fwd n 1b7 400003010
offcore_response.any_pf_data_rd.l2_miss.hitm_other_core no 1b7 1000003010
offcore_response.any_pf_data_rd.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200003010
offcore_response.any_pf_data_rd.outstanding o 1b7 4000003010
offcore_response.any_pf_l2.any_response v 1b7 10070
offcore_response.any_pf_l2.ddr_far v 1b7 101000070
offcore_response.any_pf_l2.ddr_near v 1b7 80800070
offcore_response.any_pf_l2.l2_hit_far_tile v 1b7 1800400070
offcore_response.any_pf_l2.l2_hit_far_tile_e_f v 1b7 800400070
offcore_response.any_pf_l2.l2_hit_far_tile_m v 1b7 1000400070
offcore_response.any_pf_l2.l2_hit_near_tile v 1b7 1800180070
offcore_response.any_pf_l2.l2_hit_near_tile_e_f v 1b7 800080070
offcore_response.any_pf_l2.l2_hit_near_tile_m v 1b7 1000080070
offcore_response.any_pf_l2.l2_hit_this_tile_e v 1b7 4000070
offcore_response.any_pf_l2.l2_hit_this_tile_f v 1b7 10000070
offcore_response.any_pf_l2.l2_hit_this_tile_m v 1b7 2000070
offcore_response.any_pf_l2.mcdram v 1b7 180600070
offcore_response.any_pf_l2.mcdram_far v 1b7 100400070
offcore_response.any_pf_l2.mcdram_near v 1b7 80200070
offcore_response.any_pf_l2.outstanding v 1b7 4000000070
offcore_response.any_read.any_response o 1b7 132b7
offcore_response.any_read.any_response v 1b7 132f7
offcore_response.any_read.ddr v 1b7 1818032f7
offcore_response.any_read.ddr_far v 1b7 1010032f7
offcore_response.any_read.ddr_near v 1b7 808032f7
offcore_response.any_read.l2_hit no 1b7 432b7
offcore_response.any_read.l2_hit_far_tile v 1b7 18004032f7
offcore_response.any_read.l2_hit_far_tile_e_f v 1b7 8004032f7
offcore_response.any_read.l2_hit_far_tile_m v 1b7 10004032f7
offcore_response.any_read.l2_hit_near_tile v 1b7 18001832f7
offcore_response.any_read.l2_hit_near_tile_e_f v 1b7 8000832f7
offcore_response.any_read.l2_hit_near_tile_m v 1b7 10000832f7
offcore_response.any_read.l2_hit_this_tile_e v 1b7 40032f7
offcore_response.any_read.l2_hit_this_tile_f v 1b7 100032f7
offcore_response.any_read.l2_hit_this_tile_m v 1b7 20032f7
offcore_response.any_read.l2_hit_this_tile_s v 1b7 80032f7
offcore_response.any_read.l2_miss.any n 1b7 36000032b7
offcore_response.any_read.l2_miss.hit_other_core_no_fwd n 1b7 4000032b7
offcore_response.any_read.l2_miss.hitm_other_core no 1b7 10000032b7
offcore_response.any_read.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 2000032b7
offcore_response.any_read.mcdram v 1b7 1806032f7
offcore_response.any_read.mcdram_far v 1b7 1004032f7
offcore_response.any_read.mcdram_near v 1b7 802032f7
offcore_response.any_read.outstanding o 1b7 40000032b7
offcore_response.any_read.outstanding v 1b7 40000032f7
offcore_response.any_request.any_response nov 1b7 18000
offcore_response.any_request.any_response F 1b7 18008
offcore_response.any_request.ddr v 1b7 181808000
offcore_response.any_request.ddr_far v 1b7 101008000
offcore_response.any_request.ddr_near v 1b7 80808000
offcore_response.any_request.l2_hit no 1b7 48000
offcore_response.any_request.l2_hit_far_tile v 1b7 1800408000
offcore_response.any_request.l2_hit_far_tile_e_f v 1b7 800408000
offcore_response.any_request.l2_hit_far_tile_m v 1b7 1000408000
offcore_response.any_request.l2_hit_near_tile v 1b7 1800188000
offcore_response.any_request.l2_hit_near_tile_e_f v 1b7 800088000
offcore_response.any_request.l2_hit_near_tile_m v 1b7 1000088000
offcore_response.any_request.l2_hit_this_tile_e v 1b7 4008000
offcore_response.any_request.l2_hit_this_tile_f v 1b7 10008000
offcore_response.any_request.l2_hit_this_tile_m v 1b7 2008000
offcore_response.any_request.l2_hit_this_tile_s v 1b7 8008000
offcore_response.any_request.l2_miss v 1b7 18001981f8
offcore_response.any_request.l2_miss.hit_other_core_no_fwd n 1b7 400008000
offcore_response.any_request.l2_miss.hit_other_core_no_fwd F 1b7 400008008
offcore_response.any_request.l2_miss.hitm_other_core no 1b7 1000008000
offcore_response.any_request.l2_miss.hitm_other_core F 1b7 1000008008
offcore_response.any_request.l2_miss.snoop_miss F 1b7 200008008
offcore_response.any_request.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200008000
offcore_response.any_request.mcdram v 1b7 180608000
offcore_response.any_request.mcdram_far v 1b7 100408000
offcore_response.any_request.mcdram_near v 1b7 80208000
offcore_response.any_request.outstanding ov 1b7 4000008000
offcore_response.any_rfo.any_response ovF 1b7 10022
offcore_response.any_rfo.ddr v 1b7 181800022
offcore_response.any_rfo.ddr_far v 1b7 101000022
offcore_response.any_rfo.ddr_near v 1b7 80800022
offcore_response.any_rfo.l2_hit no 1b7 40022
offcore_response.any_rfo.l2_hit_far_tile v 1b7 1800400022
offcore_response.any_rfo.l2_hit_far_tile_e_f v 1b7 800400022
offcore_response.any_rfo.l2_hit_far_tile_m v 1b7 1000400022
offcore_response.any_rfo.l2_hit_near_tile v 1b7 1800180022
offcore_response.any_rfo.l2_hit_near_tile_e_f v 1b7 800080022
offcore_response.any_rfo.l2_hit_near_tile_m v 1b7 1000080022
offcore_response.any_rfo.l2_hit_this_tile_e v 1b7 4000022
offcore_response.any_rfo.l2_hit_this_tile_f v 1b7 10000022
offcore_response.any_rfo.l2_hit_this_tile_m v 1b7 2000022
offcore_response.any_rfo.l2_hit_this_tile_s v 1b7 8000022
offcore_response.any_rfo.l2_miss.any F 1b7 1680000022
offcore_response.any_rfo.l2_miss.any n 1b7 3600000022
offcore_response.any_rfo.l2_miss.hit_other_core_no_fwd nF 1b7 400000022
offcore_response.any_rfo.l2_miss.hitm_other_core noF 1b7 1000000022
offcore_response.any_rfo.l2_miss.snoop_miss F 1b7 200000022
offcore_response.any_rfo.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000022
offcore_response.any_rfo.mcdram v 1b7 180600022
offcore_response.any_rfo.mcdram_far v 1b7 100400022
offcore_response.any_rfo.mcdram_near v 1b7 80200022
offcore_response.any_rfo.outstanding ov 1b7 4000000022
offcore_response.bus_locks.any_response nov 1b7 10400
offcore_response.bus_locks.ddr v 1b7 181800400
offcore_response.bus_locks.ddr_far v 1b7 101000400
offcore_response.bus_locks.ddr_near v 1b7 80800400
offcore_response.bus_locks.l2_hit o 1b7 40400
offcore_response.bus_locks.l2_hit_far_tile v 1b7 1800400400
offcore_response.bus_locks.l2_hit_far_tile_e_f v 1b7 800400400
offcore_response.bus_locks.l2_hit_far_tile_m v 1b7 1000400400
offcore_response.bus_locks.l2_hit_near_tile v 1b7 1800180400
offcore_response.bus_locks.l2_hit_near_tile_e_f v 1b7 800080400
offcore_response.bus_locks.l2_hit_near_tile_m v 1b7 1000080400
offcore_response.bus_locks.l2_hit_this_tile_e v 1b7 4000400
offcore_response.bus_locks.l2_hit_this_tile_f v 1b7 10000400
offcore_response.bus_locks.l2_hit_this_tile_m v 1b7 2000400
offcore_response.bus_locks.l2_hit_this_tile_s v 1b7 8000400
offcore_response.bus_locks.l2_miss.hitm_other_core o 1b7 1000000400
offcore_response.bus_locks.l2_miss.snoop_miss_or_no_snoop_needed o 1b7 200000400
offcore_response.bus_locks.mcdram v 1b7 180600400
offcore_response.bus_locks.mcdram_far v 1b7 100400400
offcore_response.bus_locks.mcdram_near v 1b7 80200400
offcore_response.bus_locks.outstanding ov 1b7 4000000400
offcore_response.corewb.any_response go 1b7 10008
offcore_response.corewb.l2_hit no 1b7 40008
offcore_response.corewb.l2_miss.any F 1b7 1680000008
offcore_response.corewb.l2_miss.any n 1b7 3600000008
offcore_response.corewb.l2_miss.hit_other_core_no_fwd n 1b7 400000008
offcore_response.corewb.l2_miss.hitm_other_core no 1b7 1000000008
offcore_response.corewb.l2_miss.no_snoop_needed F 1b7 80000008
offcore_response.corewb.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000008
offcore_response.corewb.l3_hit.any_snoop g 1b7 3f803c0008
offcore_response.corewb.l3_hit.snoop_hit_no_fwd g 1b7 4003c0008
offcore_response.corewb.l3_hit.snoop_hitm g 1b7 10003c0008
offcore_response.corewb.l3_hit.snoop_miss g 1b7 2003c0008
offcore_response.corewb.l3_hit.snoop_non_dram g 1b7 20003c0008
offcore_response.corewb.l3_hit.snoop_none g 1b7 803c0008
offcore_response.corewb.l3_hit.snoop_not_needed g 1b7 1003c0008
offcore_response.corewb.l3_miss.snoop_hit_no_fwd g 1b7 43c000008
offcore_response.corewb.l3_miss.snoop_miss g 1b7 23c000008
offcore_response.corewb.l3_miss.snoop_none g 1b7 bc000008
offcore_response.corewb.l3_miss.snoop_not_needed g 1b7 13c000008
offcore_response.corewb.l3_miss_local_dram.any_snoop g 1b7 3f84000008
offcore_response.corewb.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000008
offcore_response.corewb.l3_miss_local_dram.snoop_hitm g 1b7 1004000008
offcore_response.corewb.l3_miss_local_dram.snoop_miss g 1b7 204000008
offcore_response.corewb.l3_miss_local_dram.snoop_non_dram g 1b7 2004000008
offcore_response.corewb.l3_miss_local_dram.snoop_none g 1b7 84000008
offcore_response.corewb.l3_miss_local_dram.snoop_not_needed g 1b7 104000008
offcore_response.corewb.outstanding o 1b7 4000000008
offcore_response.corewb.supplier_none.any_snoop g 1b7 3f80020008
offcore_response.corewb.supplier_none.snoop_hit_no_fwd g 1b7 400020008
offcore_response.corewb.supplier_none.snoop_hitm g 1b7 1000020008
offcore_response.corewb.supplier_none.snoop_miss g 1b7 200020008
offcore_response.corewb.supplier_none.snoop_non_dram g 1b7 2000020008
offcore_response.corewb.supplier_none.snoop_none g 1b7 80020008
offcore_response.corewb.supplier_none.snoop_not_needed g 1b7 100020008
offcore_response.demand_code_rd.any_response gjovFGH 1b7 10004
offcore_response.demand_code_rd.ddr v 1b7 181800004
offcore_response.demand_code_rd.ddr_far v 1b7 101000004
offcore_response.demand_code_rd.ddr_near v 1b7 80800004
offcore_response.demand_code_rd.l2_hit no 1b7 40004
offcore_response.demand_code_rd.l2_hit_far_tile v 1b7 1800400004
offcore_response.demand_code_rd.l2_hit_far_tile_e_f v 1b7 800400004
offcore_response.demand_code_rd.l2_hit_far_tile_m v 1b7 1000400004
offcore_response.demand_code_rd.l2_hit_near_tile v 1b7 1800180004
offcore_response.demand_code_rd.l2_hit_near_tile_e_f v 1b7 800080004
offcore_response.demand_code_rd.l2_hit_near_tile_m v 1b7 1000080004
offcore_response.demand_code_rd.l2_hit_this_tile_e v 1b7 4000004
offcore_response.demand_code_rd.l2_hit_this_tile_f v 1b7 10000004
offcore_response.demand_code_rd.l2_hit_this_tile_m v 1b7 2000004
offcore_response.demand_code_rd.l2_hit_this_tile_s v 1b7 8000004
offcore_response.demand_code_rd.l2_miss.any F 1b7 1680000004
offcore_response.demand_code_rd.l2_miss.any n 1b7 3600000004
offcore_response.demand_code_rd.l2_miss.hit_other_core_no_fwd nF 1b7 400000004
offcore_response.demand_code_rd.l2_miss.hitm_other_core o 1b7 1000000004
offcore_response.demand_code_rd.l2_miss.snoop_miss F 1b7 200000004
offcore_response.demand_code_rd.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000004
offcore_response.demand_code_rd.l3_hit.any_snoop gjH 1b7 3f803c0004
offcore_response.demand_code_rd.l3_hit.any_snoop G 1b7 3fc01c0004
offcore_response.demand_code_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0004
offcore_response.demand_code_rd.l3_hit.hit_other_core_no_fwd jrH 1b7 4003c0004
offcore_response.demand_code_rd.l3_hit.hitm_other_core jrH 1b7 10003c0004
offcore_response.demand_code_rd.l3_hit.no_snoop_needed jH 1b7 1003c0004
offcore_response.demand_code_rd.l3_hit.snoop_hit_no_fwd G 1b7 4001c0004
offcore_response.demand_code_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0004
offcore_response.demand_code_rd.l3_hit.snoop_hit_with_fwd H 1b7 8003c0004
offcore_response.demand_code_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0004
offcore_response.demand_code_rd.l3_hit.snoop_hitm G 1b7 10001c0004
offcore_response.demand_code_rd.l3_hit.snoop_hitm g 1b7 10003c0004
offcore_response.demand_code_rd.l3_hit.snoop_miss G 1b7 2001c0004
offcore_response.demand_code_rd.l3_hit.snoop_miss gj 1b7 2003c0004
offcore_response.demand_code_rd.l3_hit.snoop_non_dram G 1b7 20001c0004
offcore_response.demand_code_rd.l3_hit.snoop_non_dram g 1b7 20003c0004
offcore_response.demand_code_rd.l3_hit.snoop_none G 1b7 801c0004
offcore_response.demand_code_rd.l3_hit.snoop_none gj 1b7 803c0004
offcore_response.demand_code_rd.l3_hit.snoop_not_needed G 1b7 1001c0004
offcore_response.demand_code_rd.l3_hit.snoop_not_needed g 1b7 1003c0004
offcore_response.demand_code_rd.l3_hit.spl_hit G 1b7 401c0004
offcore_response.demand_code_rd.l3_hit_e.any_snoop j 1b7 3f80080004
offcore_response.demand_code_rd.l3_hit_e.any_snoop G 1b7 3fc0080004
offcore_response.demand_code_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080004
offcore_response.demand_code_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080004
offcore_response.demand_code_rd.l3_hit_e.hitm_other_core j 1b7 1000080004
offcore_response.demand_code_rd.l3_hit_e.no_snoop_needed j 1b7 100080004
offcore_response.demand_code_rd.l3_hit_e.snoop_hit_no_fwd G 1b7 400080004
offcore_response.demand_code_rd.l3_hit_e.snoop_hitm G 1b7 1000080004
offcore_response.demand_code_rd.l3_hit_e.snoop_miss jG 1b7 200080004
offcore_response.demand_code_rd.l3_hit_e.snoop_non_dram G 1b7 2000080004
offcore_response.demand_code_rd.l3_hit_e.snoop_none jG 1b7 80080004
offcore_response.demand_code_rd.l3_hit_e.snoop_not_needed G 1b7 100080004
offcore_response.demand_code_rd.l3_hit_e.spl_hit G 1b7 40080004
offcore_response.demand_code_rd.l3_hit_f.any_snoop j 1b7 3f80200004
offcore_response.demand_code_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200004
offcore_response.demand_code_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200004
offcore_response.demand_code_rd.l3_hit_f.hitm_other_core j 1b7 1000200004
offcore_response.demand_code_rd.l3_hit_f.no_snoop_needed j 1b7 100200004
offcore_response.demand_code_rd.l3_hit_f.snoop_miss j 1b7 200200004
offcore_response.demand_code_rd.l3_hit_f.snoop_none j 1b7 80200004
offcore_response.demand_code_rd.l3_hit_m.any_snoop j 1b7 3f80040004
offcore_response.demand_code_rd.l3_hit_m.any_snoop G 1b7 3fc0040004
offcore_response.demand_code_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040004
offcore_response.demand_code_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040004
offcore_response.demand_code_rd.l3_hit_m.hitm_other_core j 1b7 1000040004
offcore_response.demand_code_rd.l3_hit_m.no_snoop_needed j 1b7 100040004
offcore_response.demand_code_rd.l3_hit_m.snoop_hit_no_fwd G 1b7 400040004
offcore_response.demand_code_rd.l3_hit_m.snoop_hitm G 1b7 1000040004
offcore_response.demand_code_rd.l3_hit_m.snoop_miss jG 1b7 200040004
offcore_response.demand_code_rd.l3_hit_m.snoop_non_dram G 1b7 2000040004
offcore_response.demand_code_rd.l3_hit_m.snoop_none jG 1b7 80040004
offcore_response.demand_code_rd.l3_hit_m.snoop_not_needed G 1b7 100040004
offcore_response.demand_code_rd.l3_hit_m.spl_hit G 1b7 40040004
offcore_response.demand_code_rd.l3_hit_s.any_snoop j 1b7 3f80100004
offcore_response.demand_code_rd.l3_hit_s.any_snoop G 1b7 3fc0100004
offcore_response.demand_code_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100004
offcore_response.demand_code_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100004
offcore_response.demand_code_rd.l3_hit_s.hitm_other_core j 1b7 1000100004
offcore_response.demand_code_rd.l3_hit_s.no_snoop_needed j 1b7 100100004
offcore_response.demand_code_rd.l3_hit_s.snoop_hit_no_fwd G 1b7 400100004
offcore_response.demand_code_rd.l3_hit_s.snoop_hitm G 1b7 1000100004
offcore_response.demand_code_rd.l3_hit_s.snoop_miss jG 1b7 200100004
offcore_response.demand_code_rd.l3_hit_s.snoop_non_dram G 1b7 2000100004
offcore_response.demand_code_rd.l3_hit_s.snoop_none jG 1b7 80100004
offcore_response.demand_code_rd.l3_hit_s.snoop_not_needed G 1b7 100100004
offcore_response.demand_code_rd.l3_hit_s.spl_hit G 1b7 40100004
offcore_response.demand_code_rd.l3_miss.any_response r 1b7 3fffc00004
offcore_response.demand_code_rd.l3_miss.any_snoop jH 1b7 3fbc000004
offcore_response.demand_code_rd.l3_miss.any_snoop G 1b7 3ffc400004
offcore_response.demand_code_rd.l3_miss.hit_other_core_fwd j 1b7 83c000004
offcore_response.demand_code_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000004
offcore_response.demand_code_rd.l3_miss.hitm_other_core j 1b7 103c000004
offcore_response.demand_code_rd.l3_miss.local_dram r 1b7 100400004
offcore_response.demand_code_rd.l3_miss.no_snoop_needed j 1b7 13c000004
offcore_response.demand_code_rd.l3_miss.remote_hit_forward jH 1b7 83fc00004
offcore_response.demand_code_rd.l3_miss.remote_hitm jH 1b7 103fc00004
offcore_response.demand_code_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000004
offcore_response.demand_code_rd.l3_miss.snoop_hit_no_fwd G 1b7 43c400004
offcore_response.demand_code_rd.l3_miss.snoop_hitm G 1b7 103c400004
offcore_response.demand_code_rd.l3_miss.snoop_miss gj 1b7 23c000004
offcore_response.demand_code_rd.l3_miss.snoop_miss G 1b7 23c400004
offcore_response.demand_code_rd.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00004
offcore_response.demand_code_rd.l3_miss.snoop_non_dram G 1b7 203c400004
offcore_response.demand_code_rd.l3_miss.snoop_none gj 1b7 bc000004
offcore_response.demand_code_rd.l3_miss.snoop_none G 1b7 bc400004
offcore_response.demand_code_rd.l3_miss.snoop_not_needed g 1b7 13c000004
offcore_response.demand_code_rd.l3_miss.snoop_not_needed G 1b7 13c400004
offcore_response.demand_code_rd.l3_miss.spl_hit G 1b7 7c400004
offcore_response.demand_code_rd.l3_miss_local_dram.any_snoop gj 1b7 3f84000004
offcore_response.demand_code_rd.l3_miss_local_dram.any_snoop G 1b7 3fc4000004
offcore_response.demand_code_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000004
offcore_response.demand_code_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000004
offcore_response.demand_code_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000004
offcore_response.demand_code_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_hit_no_fwd gG 1b7 404000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_hitm gG 1b7 1004000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_miss gjG 1b7 204000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_non_dram gG 1b7 2004000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_none gjG 1b7 84000004
offcore_response.demand_code_rd.l3_miss_local_dram.snoop_not_needed gG 1b7 104000004
offcore_response.demand_code_rd.l3_miss_local_dram.spl_hit G 1b7 44000004
offcore_response.demand_code_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000004
offcore_response.demand_code_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000004
offcore_response.demand_code_rd.l4_hit_local_l4.any_snoop G 1b7 3fc0400004
offcore_response.demand_code_rd.l4_hit_local_l4.snoop_hit_no_fwd G 1b7 400400004
offcore_response.demand_code_rd.l4_hit_local_l4.snoop_hitm G 1b7 1000400004
offcore_response.demand_code_rd.l4_hit_local_l4.snoop_miss G 1b7 200400004
offcore_response.demand_code_rd.l4_hit_local_l4.snoop_non_dram G 1b7 2000400004
offcore_response.demand_code_rd.l4_hit_local_l4.snoop_none G 1b7 80400004
offcore_response.demand_code_rd.l4_hit_local_l4.snoop_not_needed G 1b7 100400004
offcore_response.demand_code_rd.l4_hit_local_l4.spl_hit G 1b7 40400004
offcore_response.demand_code_rd.llc_hit.hit_other_core_no_fwd s 1b7 4003c0004
offcore_response.demand_code_rd.llc_hit.hitm_other_core s 1b7 10003c0004
offcore_response.demand_code_rd.llc_miss.any_response s 1b7 3fbfc00004
offcore_response.demand_code_rd.llc_miss.local_dram s 1b7 600400004
offcore_response.demand_code_rd.mcdram v 1b7 180600004
offcore_response.demand_code_rd.mcdram_far v 1b7 100400004
offcore_response.demand_code_rd.mcdram_near v 1b7 80200004
offcore_response.demand_code_rd.outstanding novF 1b7 4000000004
offcore_response.demand_code_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400004
offcore_response.demand_code_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400004
offcore_response.demand_code_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400004
offcore_response.demand_code_rd.supplier_none.any_snoop gj 1b7 3f80020004
offcore_response.demand_code_rd.supplier_none.any_snoop G 1b7 3fc0020004
offcore_response.demand_code_rd.supplier_none.hit_other_core_fwd j 1b7 800020004
offcore_response.demand_code_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020004
offcore_response.demand_code_rd.supplier_none.hitm_other_core j 1b7 1000020004
offcore_response.demand_code_rd.supplier_none.no_snoop_needed j 1b7 100020004
offcore_response.demand_code_rd.supplier_none.snoop_hit_no_fwd gG 1b7 400020004
offcore_response.demand_code_rd.supplier_none.snoop_hitm gG 1b7 1000020004
offcore_response.demand_code_rd.supplier_none.snoop_miss gjG 1b7 200020004
offcore_response.demand_code_rd.supplier_none.snoop_non_dram gG 1b7 2000020004
offcore_response.demand_code_rd.supplier_none.snoop_none gjG 1b7 80020004
offcore_response.demand_code_rd.supplier_none.snoop_not_needed gG 1b7 100020004
offcore_response.demand_code_rd.supplier_none.spl_hit G 1b7 40020004
offcore_response.demand_data_rd.any_response gjovFGH 1b7 10001
offcore_response.demand_data_rd.ddr v 1b7 181800001
offcore_response.demand_data_rd.ddr_far v 1b7 101000001
offcore_response.demand_data_rd.ddr_near v 1b7 80800001
offcore_response.demand_data_rd.l2_hit no 1b7 40001
offcore_response.demand_data_rd.l2_hit_far_tile_e_f v 1b7 800400001
offcore_response.demand_data_rd.l2_hit_far_tile_m v 1b7 1000400001
offcore_response.demand_data_rd.l2_hit_near_tile_e_f v 1b7 800080001
offcore_response.demand_data_rd.l2_hit_near_tile_m v 1b7 1000080001
offcore_response.demand_data_rd.l2_hit_this_tile_e v 1b7 4000001
offcore_response.demand_data_rd.l2_hit_this_tile_f v 1b7 10000001
offcore_response.demand_data_rd.l2_hit_this_tile_m v 1b7 2000001
offcore_response.demand_data_rd.l2_hit_this_tile_s v 1b7 8000001
offcore_response.demand_data_rd.l2_miss.any F 1b7 1680000001
offcore_response.demand_data_rd.l2_miss.any n 1b7 3600000001
offcore_response.demand_data_rd.l2_miss.hit_other_core_no_fwd nF 1b7 400000001
offcore_response.demand_data_rd.l2_miss.hitm_other_core noF 1b7 1000000001
offcore_response.demand_data_rd.l2_miss.snoop_miss F 1b7 200000001
offcore_response.demand_data_rd.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000001
offcore_response.demand_data_rd.l3_hit.any_snoop gjH 1b7 3f803c0001
offcore_response.demand_data_rd.l3_hit.any_snoop G 1b7 3fc01c0001
offcore_response.demand_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0001
offcore_response.demand_data_rd.l3_hit.hit_other_core_no_fwd jrH 1b7 4003c0001
offcore_response.demand_data_rd.l3_hit.hitm_other_core jrH 1b7 10003c0001
offcore_response.demand_data_rd.l3_hit.no_snoop_needed jH 1b7 1003c0001
offcore_response.demand_data_rd.l3_hit.snoop_hit_no_fwd G 1b7 4001c0001
offcore_response.demand_data_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0001
offcore_response.demand_data_rd.l3_hit.snoop_hit_with_fwd H 1b7 8003c0001
offcore_response.demand_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0001
offcore_response.demand_data_rd.l3_hit.snoop_hitm G 1b7 10001c0001
offcore_response.demand_data_rd.l3_hit.snoop_hitm g 1b7 10003c0001
offcore_response.demand_data_rd.l3_hit.snoop_miss G 1b7 2001c0001
offcore_response.demand_data_rd.l3_hit.snoop_miss gj 1b7 2003c0001
offcore_response.demand_data_rd.l3_hit.snoop_non_dram G 1b7 20001c0001
offcore_response.demand_data_rd.l3_hit.snoop_non_dram g 1b7 20003c0001
offcore_response.demand_data_rd.l3_hit.snoop_none G 1b7 801c0001
offcore_response.demand_data_rd.l3_hit.snoop_none gj 1b7 803c0001
offcore_response.demand_data_rd.l3_hit.snoop_not_needed G 1b7 1001c0001
offcore_response.demand_data_rd.l3_hit.snoop_not_needed g 1b7 1003c0001
offcore_response.demand_data_rd.l3_hit.spl_hit G 1b7 401c0001
offcore_response.demand_data_rd.l3_hit_e.any_snoop j 1b7 3f80080001
offcore_response.demand_data_rd.l3_hit_e.any_snoop G 1b7 3fc0080001
offcore_response.demand_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080001
offcore_response.demand_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080001
offcore_response.demand_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080001
offcore_response.demand_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080001
offcore_response.demand_data_rd.l3_hit_e.snoop_hit_no_fwd G 1b7 400080001
offcore_response.demand_data_rd.l3_hit_e.snoop_hitm G 1b7 1000080001
offcore_response.demand_data_rd.l3_hit_e.snoop_miss jG 1b7 200080001
offcore_response.demand_data_rd.l3_hit_e.snoop_non_dram G 1b7 2000080001
offcore_response.demand_data_rd.l3_hit_e.snoop_none jG 1b7 80080001
offcore_response.demand_data_rd.l3_hit_e.snoop_not_needed G 1b7 100080001
offcore_response.demand_data_rd.l3_hit_e.spl_hit G 1b7 40080001
offcore_response.demand_data_rd.l3_hit_f.any_snoop j 1b7 3f80200001
offcore_response.demand_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200001
offcore_response.demand_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200001
offcore_response.demand_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200001
offcore_response.demand_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200001
offcore_response.demand_data_rd.l3_hit_f.snoop_miss j 1b7 200200001
offcore_response.demand_data_rd.l3_hit_f.snoop_none j 1b7 80200001
offcore_response.demand_data_rd.l3_hit_m.any_snoop j 1b7 3f80040001
offcore_response.demand_data_rd.l3_hit_m.any_snoop G 1b7 3fc0040001
offcore_response.demand_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040001
offcore_response.demand_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040001
offcore_response.demand_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040001
offcore_response.demand_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040001
offcore_response.demand_data_rd.l3_hit_m.snoop_hit_no_fwd G 1b7 400040001
offcore_response.demand_data_rd.l3_hit_m.snoop_hitm G 1b7 1000040001
offcore_response.demand_data_rd.l3_hit_m.snoop_miss jG 1b7 200040001
offcore_response.demand_data_rd.l3_hit_m.snoop_non_dram G 1b7 2000040001
offcore_response.demand_data_rd.l3_hit_m.snoop_none jG 1b7 80040001
offcore_response.demand_data_rd.l3_hit_m.snoop_not_needed G 1b7 100040001
offcore_response.demand_data_rd.l3_hit_m.spl_hit G 1b7 40040001
offcore_response.demand_data_rd.l3_hit_s.any_snoop j 1b7 3f80100001
offcore_response.demand_data_rd.l3_hit_s.any_snoop G 1b7 3fc0100001
offcore_response.demand_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100001
offcore_response.demand_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100001
offcore_response.demand_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100001
offcore_response.demand_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100001
offcore_response.demand_data_rd.l3_hit_s.snoop_hit_no_fwd G 1b7 400100001
offcore_response.demand_data_rd.l3_hit_s.snoop_hitm G 1b7 1000100001
offcore_response.demand_data_rd.l3_hit_s.snoop_miss jG 1b7 200100001
offcore_response.demand_data_rd.l3_hit_s.snoop_non_dram G 1b7 2000100001
offcore_response.demand_data_rd.l3_hit_s.snoop_none jG 1b7 80100001
offcore_response.demand_data_rd.l3_hit_s.snoop_not_needed G 1b7 100100001
offcore_response.demand_data_rd.l3_hit_s.spl_hit G 1b7 40100001
offcore_response.demand_data_rd.l3_miss.any_response r 1b7 3fffc00001
offcore_response.demand_data_rd.l3_miss.any_snoop jH 1b7 3fbc000001
offcore_response.demand_data_rd.l3_miss.any_snoop G 1b7 3ffc400001
offcore_response.demand_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000001
offcore_response.demand_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000001
offcore_response.demand_data_rd.l3_miss.hitm_other_core j 1b7 103c000001
offcore_response.demand_data_rd.l3_miss.local_dram r 1b7 100400001
offcore_response.demand_data_rd.l3_miss.no_snoop_needed j 1b7 13c000001
offcore_response.demand_data_rd.l3_miss.remote_hit_forward jH 1b7 83fc00001
offcore_response.demand_data_rd.l3_miss.remote_hitm jH 1b7 103fc00001
offcore_response.demand_data_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000001
offcore_response.demand_data_rd.l3_miss.snoop_hit_no_fwd G 1b7 43c400001
offcore_response.demand_data_rd.l3_miss.snoop_hitm G 1b7 103c400001
offcore_response.demand_data_rd.l3_miss.snoop_miss gj 1b7 23c000001
offcore_response.demand_data_rd.l3_miss.snoop_miss G 1b7 23c400001
offcore_response.demand_data_rd.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00001
offcore_response.demand_data_rd.l3_miss.snoop_non_dram G 1b7 203c400001
offcore_response.demand_data_rd.l3_miss.snoop_none gj 1b7 bc000001
offcore_response.demand_data_rd.l3_miss.snoop_none G 1b7 bc400001
offcore_response.demand_data_rd.l3_miss.snoop_not_needed g 1b7 13c000001
offcore_response.demand_data_rd.l3_miss.snoop_not_needed G 1b7 13c400001
offcore_response.demand_data_rd.l3_miss.spl_hit G 1b7 7c400001
offcore_response.demand_data_rd.l3_miss_local_dram.any_snoop gj 1b7 3f84000001
offcore_response.demand_data_rd.l3_miss_local_dram.any_snoop G 1b7 3fc4000001
offcore_response.demand_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000001
offcore_response.demand_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000001
offcore_response.demand_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000001
offcore_response.demand_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_hit_no_fwd gG 1b7 404000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_hitm gG 1b7 1004000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_miss gjG 1b7 204000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_non_dram gG 1b7 2004000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_none gjG 1b7 84000001
offcore_response.demand_data_rd.l3_miss_local_dram.snoop_not_needed gG 1b7 104000001
offcore_response.demand_data_rd.l3_miss_local_dram.spl_hit G 1b7 44000001
offcore_response.demand_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000001
offcore_response.demand_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000001
offcore_response.demand_data_rd.l4_hit_local_l4.any_snoop G 1b7 3fc0400001
offcore_response.demand_data_rd.l4_hit_local_l4.snoop_hit_no_fwd G 1b7 400400001
offcore_response.demand_data_rd.l4_hit_local_l4.snoop_hitm G 1b7 1000400001
offcore_response.demand_data_rd.l4_hit_local_l4.snoop_miss G 1b7 200400001
offcore_response.demand_data_rd.l4_hit_local_l4.snoop_non_dram G 1b7 2000400001
offcore_response.demand_data_rd.l4_hit_local_l4.snoop_none G 1b7 80400001
offcore_response.demand_data_rd.l4_hit_local_l4.snoop_not_needed G 1b7 100400001
offcore_response.demand_data_rd.l4_hit_local_l4.spl_hit G 1b7 40400001
offcore_response.demand_data_rd.llc_hit.hit_other_core_no_fwd s 1b7 4003c0001
offcore_response.demand_data_rd.llc_hit.hitm_other_core s 1b7 10003c0001
offcore_response.demand_data_rd.llc_miss.any_response s 1b7 3fbfc00001
offcore_response.demand_data_rd.llc_miss.local_dram s 1b7 600400001
offcore_response.demand_data_rd.mcdram v 1b7 180600001
offcore_response.demand_data_rd.mcdram_far v 1b7 100400001
offcore_response.demand_data_rd.mcdram_near v 1b7 80200001
offcore_response.demand_data_rd.outstanding novF 1b7 4000000001
offcore_response.demand_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400001
offcore_response.demand_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400001
offcore_response.demand_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400001
offcore_response.demand_data_rd.supplier_none.any_snoop gj 1b7 3f80020001
offcore_response.demand_data_rd.supplier_none.any_snoop G 1b7 3fc0020001
offcore_response.demand_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020001
offcore_response.demand_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020001
offcore_response.demand_data_rd.supplier_none.hitm_other_core j 1b7 1000020001
offcore_response.demand_data_rd.supplier_none.no_snoop_needed j 1b7 100020001
offcore_response.demand_data_rd.supplier_none.snoop_hit_no_fwd gG 1b7 400020001
offcore_response.demand_data_rd.supplier_none.snoop_hitm gG 1b7 1000020001
offcore_response.demand_data_rd.supplier_none.snoop_miss gjG 1b7 200020001
offcore_response.demand_data_rd.supplier_none.snoop_non_dram gG 1b7 2000020001
offcore_response.demand_data_rd.supplier_none.snoop_none gjG 1b7 80020001
offcore_response.demand_data_rd.supplier_none.snoop_not_needed gG 1b7 100020001
offcore_response.demand_data_rd.supplier_none.spl_hit G 1b7 40020001
offcore_response.demand_rfo.any_response gjovGH 1b7 10002
offcore_response.demand_rfo.ddr v 1b7 181800002
offcore_response.demand_rfo.ddr_far v 1b7 101000002
offcore_response.demand_rfo.ddr_near v 1b7 80800002
offcore_response.demand_rfo.l2_hit no 1b7 40002
offcore_response.demand_rfo.l2_hit_far_tile v 1b7 1800400002
offcore_response.demand_rfo.l2_hit_far_tile_e_f v 1b7 800400002
offcore_response.demand_rfo.l2_hit_far_tile_m v 1b7 1000400002
offcore_response.demand_rfo.l2_hit_near_tile v 1b7 1800180002
offcore_response.demand_rfo.l2_hit_near_tile_e_f v 1b7 800080002
offcore_response.demand_rfo.l2_hit_near_tile_m v 1b7 1000080002
offcore_response.demand_rfo.l2_hit_this_tile_e v 1b7 4000002
offcore_response.demand_rfo.l2_hit_this_tile_f v 1b7 10000002
offcore_response.demand_rfo.l2_hit_this_tile_m v 1b7 2000002
offcore_response.demand_rfo.l2_hit_this_tile_s v 1b7 8000002
offcore_response.demand_rfo.l2_miss.any F 1b7 1680000002
offcore_response.demand_rfo.l2_miss.any n 1b7 3600000002
offcore_response.demand_rfo.l2_miss.hit_other_core_no_fwd nF 1b7 400000002
offcore_response.demand_rfo.l2_miss.hitm_other_core noF 1b7 1000000002
offcore_response.demand_rfo.l2_miss.snoop_miss F 1b7 200000002
offcore_response.demand_rfo.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000002
offcore_response.demand_rfo.l3_hit.any_snoop gjH 1b7 3f803c0002
offcore_response.demand_rfo.l3_hit.any_snoop G 1b7 3fc01c0002
offcore_response.demand_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0002
offcore_response.demand_rfo.l3_hit.hit_other_core_no_fwd jrH 1b7 4003c0002
offcore_response.demand_rfo.l3_hit.hitm_other_core jrH 1b7 10003c0002
offcore_response.demand_rfo.l3_hit.no_snoop_needed jH 1b7 1003c0002
offcore_response.demand_rfo.l3_hit.snoop_hit_no_fwd G 1b7 4001c0002
offcore_response.demand_rfo.l3_hit.snoop_hit_no_fwd g 1b7 4003c0002
offcore_response.demand_rfo.l3_hit.snoop_hit_with_fwd H 1b7 8003c0002
offcore_response.demand_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0002
offcore_response.demand_rfo.l3_hit.snoop_hitm G 1b7 10001c0002
offcore_response.demand_rfo.l3_hit.snoop_hitm g 1b7 10003c0002
offcore_response.demand_rfo.l3_hit.snoop_miss G 1b7 2001c0002
offcore_response.demand_rfo.l3_hit.snoop_miss gj 1b7 2003c0002
offcore_response.demand_rfo.l3_hit.snoop_non_dram G 1b7 20001c0002
offcore_response.demand_rfo.l3_hit.snoop_non_dram g 1b7 20003c0002
offcore_response.demand_rfo.l3_hit.snoop_none G 1b7 801c0002
offcore_response.demand_rfo.l3_hit.snoop_none gj 1b7 803c0002
offcore_response.demand_rfo.l3_hit.snoop_not_needed G 1b7 1001c0002
offcore_response.demand_rfo.l3_hit.snoop_not_needed g 1b7 1003c0002
offcore_response.demand_rfo.l3_hit.spl_hit G 1b7 401c0002
offcore_response.demand_rfo.l3_hit_e.any_snoop j 1b7 3f80080002
offcore_response.demand_rfo.l3_hit_e.any_snoop G 1b7 3fc0080002
offcore_response.demand_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080002
offcore_response.demand_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080002
offcore_response.demand_rfo.l3_hit_e.hitm_other_core j 1b7 1000080002
offcore_response.demand_rfo.l3_hit_e.no_snoop_needed j 1b7 100080002
offcore_response.demand_rfo.l3_hit_e.snoop_hit_no_fwd G 1b7 400080002
offcore_response.demand_rfo.l3_hit_e.snoop_hitm G 1b7 1000080002
offcore_response.demand_rfo.l3_hit_e.snoop_miss jG 1b7 200080002
offcore_response.demand_rfo.l3_hit_e.snoop_non_dram G 1b7 2000080002
offcore_response.demand_rfo.l3_hit_e.snoop_none jG 1b7 80080002
offcore_response.demand_rfo.l3_hit_e.snoop_not_needed G 1b7 100080002
offcore_response.demand_rfo.l3_hit_e.spl_hit G 1b7 40080002
offcore_response.demand_rfo.l3_hit_f.any_snoop j 1b7 3f80200002
offcore_response.demand_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200002
offcore_response.demand_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200002
offcore_response.demand_rfo.l3_hit_f.hitm_other_core j 1b7 1000200002
offcore_response.demand_rfo.l3_hit_f.no_snoop_needed j 1b7 100200002
offcore_response.demand_rfo.l3_hit_f.snoop_miss j 1b7 200200002
offcore_response.demand_rfo.l3_hit_f.snoop_none j 1b7 80200002
offcore_response.demand_rfo.l3_hit_m.any_snoop j 1b7 3f80040002
offcore_response.demand_rfo.l3_hit_m.any_snoop G 1b7 3fc0040002
offcore_response.demand_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040002
offcore_response.demand_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040002
offcore_response.demand_rfo.l3_hit_m.hitm_other_core j 1b7 1000040002
offcore_response.demand_rfo.l3_hit_m.no_snoop_needed j 1b7 100040002
offcore_response.demand_rfo.l3_hit_m.snoop_hit_no_fwd G 1b7 400040002
offcore_response.demand_rfo.l3_hit_m.snoop_hitm G 1b7 1000040002
offcore_response.demand_rfo.l3_hit_m.snoop_miss jG 1b7 200040002
offcore_response.demand_rfo.l3_hit_m.snoop_non_dram G 1b7 2000040002
offcore_response.demand_rfo.l3_hit_m.snoop_none jG 1b7 80040002
offcore_response.demand_rfo.l3_hit_m.snoop_not_needed G 1b7 100040002
offcore_response.demand_rfo.l3_hit_m.spl_hit G 1b7 40040002
offcore_response.demand_rfo.l3_hit_s.any_snoop j 1b7 3f80100002
offcore_response.demand_rfo.l3_hit_s.any_snoop G 1b7 3fc0100002
offcore_response.demand_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100002
offcore_response.demand_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100002
offcore_response.demand_rfo.l3_hit_s.hitm_other_core j 1b7 1000100002
offcore_response.demand_rfo.l3_hit_s.no_snoop_needed j 1b7 100100002
offcore_response.demand_rfo.l3_hit_s.snoop_hit_no_fwd G 1b7 400100002
offcore_response.demand_rfo.l3_hit_s.snoop_hitm G 1b7 1000100002
offcore_response.demand_rfo.l3_hit_s.snoop_miss jG 1b7 200100002
offcore_response.demand_rfo.l3_hit_s.snoop_non_dram G 1b7 2000100002
offcore_response.demand_rfo.l3_hit_s.snoop_none jG 1b7 80100002
offcore_response.demand_rfo.l3_hit_s.snoop_not_needed G 1b7 100100002
offcore_response.demand_rfo.l3_hit_s.spl_hit G 1b7 40100002
offcore_response.demand_rfo.l3_miss.any_response r 1b7 3fffc00002
offcore_response.demand_rfo.l3_miss.any_snoop jH 1b7 3fbc000002
offcore_response.demand_rfo.l3_miss.any_snoop G 1b7 3ffc400002
offcore_response.demand_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000002
offcore_response.demand_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000002
offcore_response.demand_rfo.l3_miss.hitm_other_core j 1b7 103c000002
offcore_response.demand_rfo.l3_miss.local_dram r 1b7 100400002
offcore_response.demand_rfo.l3_miss.no_snoop_needed j 1b7 13c000002
offcore_response.demand_rfo.l3_miss.remote_hit_forward jH 1b7 83fc00002
offcore_response.demand_rfo.l3_miss.remote_hitm jH 1b7 103fc00002
offcore_response.demand_rfo.l3_miss.snoop_hit_no_fwd g 1b7 43c000002
offcore_response.demand_rfo.l3_miss.snoop_hit_no_fwd G 1b7 43c400002
offcore_response.demand_rfo.l3_miss.snoop_hitm G 1b7 103c400002
offcore_response.demand_rfo.l3_miss.snoop_miss gj 1b7 23c000002
offcore_response.demand_rfo.l3_miss.snoop_miss G 1b7 23c400002
offcore_response.demand_rfo.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00002
offcore_response.demand_rfo.l3_miss.snoop_non_dram G 1b7 203c400002
offcore_response.demand_rfo.l3_miss.snoop_none gj 1b7 bc000002
offcore_response.demand_rfo.l3_miss.snoop_none G 1b7 bc400002
offcore_response.demand_rfo.l3_miss.snoop_not_needed g 1b7 13c000002
offcore_response.demand_rfo.l3_miss.snoop_not_needed G 1b7 13c400002
offcore_response.demand_rfo.l3_miss.spl_hit G 1b7 7c400002
offcore_response.demand_rfo.l3_miss_local_dram.any_snoop gj 1b7 3f84000002
offcore_response.demand_rfo.l3_miss_local_dram.any_snoop G 1b7 3fc4000002
offcore_response.demand_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000002
offcore_response.demand_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000002
offcore_response.demand_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000002
offcore_response.demand_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_hit_no_fwd G 1b7 404000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_hitm G 1b7 1004000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_miss jG 1b7 204000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_non_dram G 1b7 2004000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_none jG 1b7 84000002
offcore_response.demand_rfo.l3_miss_local_dram.snoop_not_needed G 1b7 104000002
offcore_response.demand_rfo.l3_miss_local_dram.spl_hit G 1b7 44000002
offcore_response.demand_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000002
offcore_response.demand_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000002
offcore_response.demand_rfo.l4_hit_local_l4.any_snoop G 1b7 3fc0400002
offcore_response.demand_rfo.l4_hit_local_l4.snoop_hit_no_fwd G 1b7 400400002
offcore_response.demand_rfo.l4_hit_local_l4.snoop_hitm G 1b7 1000400002
offcore_response.demand_rfo.l4_hit_local_l4.snoop_miss G 1b7 200400002
offcore_response.demand_rfo.l4_hit_local_l4.snoop_non_dram G 1b7 2000400002
offcore_response.demand_rfo.l4_hit_local_l4.snoop_none G 1b7 80400002
offcore_response.demand_rfo.l4_hit_local_l4.snoop_not_needed G 1b7 100400002
offcore_response.demand_rfo.l4_hit_local_l4.spl_hit G 1b7 40400002
offcore_response.demand_rfo.llc_hit.any_response i 1b7 3f803c0002
offcore_response.demand_rfo.llc_hit.hit_other_core_no_fwd s 1b7 4003c0002
offcore_response.demand_rfo.llc_hit.hitm_other_core is 1b7 10003c0002
offcore_response.demand_rfo.llc_miss.any_response is 1b7 3fbfc00002
offcore_response.demand_rfo.llc_miss.local_dram s 1b7 600400002
offcore_response.demand_rfo.llc_miss.remote_hitm is 1b7 103fc00002
offcore_response.demand_rfo.mcdram v 1b7 180600002
offcore_response.demand_rfo.mcdram_far v 1b7 100400002
offcore_response.demand_rfo.mcdram_near v 1b7 80200002
offcore_response.demand_rfo.outstanding novF 1b7 4000000002
offcore_response.demand_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400002
offcore_response.demand_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400002
offcore_response.demand_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400002
offcore_response.demand_rfo.supplier_none.any_snoop j 1b7 3f80020002
offcore_response.demand_rfo.supplier_none.any_snoop G 1b7 3fc0020002
offcore_response.demand_rfo.supplier_none.hit_other_core_fwd j 1b7 800020002
offcore_response.demand_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020002
offcore_response.demand_rfo.supplier_none.hitm_other_core j 1b7 1000020002
offcore_response.demand_rfo.supplier_none.no_snoop_needed j 1b7 100020002
offcore_response.demand_rfo.supplier_none.snoop_hit_no_fwd G 1b7 400020002
offcore_response.demand_rfo.supplier_none.snoop_hitm G 1b7 1000020002
offcore_response.demand_rfo.supplier_none.snoop_miss jG 1b7 200020002
offcore_response.demand_rfo.supplier_none.snoop_non_dram G 1b7 2000020002
offcore_response.demand_rfo.supplier_none.snoop_none jG 1b7 80020002
offcore_response.demand_rfo.supplier_none.snoop_not_needed G 1b7 100020002
offcore_response.demand_rfo.supplier_none.spl_hit G 1b7 40020002
offcore_response.full_streaming_stores.any_response ov 1b7 10800
offcore_response.full_streaming_stores.l2_hit no 1b7 40800
offcore_response.full_streaming_stores.l2_miss.any n 1b7 3600000800
offcore_response.full_streaming_stores.l2_miss.hit_other_core_no_fwd n 1b7 400000800
offcore_response.full_streaming_stores.l2_miss.hitm_other_core no 1b7 1000000800
offcore_response.full_streaming_stores.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000800
offcore_response.full_streaming_stores.outstanding o 1b7 4000000800
offcore_response.other.any_response gjG 1b7 18000
offcore_response.other.l3_hit.any_snoop gj 1b7 3f803c8000
offcore_response.other.l3_hit.any_snoop G 1b7 3fc01c8000
offcore_response.other.l3_hit.hit_other_core_fwd j 1b7 8003c8000
offcore_response.other.l3_hit.hit_other_core_no_fwd j 1b7 4003c8000
offcore_response.other.l3_hit.hitm_other_core j 1b7 10003c8000
offcore_response.other.l3_hit.no_snoop_needed j 1b7 1003c8000
offcore_response.other.l3_hit.snoop_hit_no_fwd G 1b7 4001c8000
offcore_response.other.l3_hit.snoop_hit_no_fwd g 1b7 4003c8000
offcore_response.other.l3_hit.snoop_hit_with_fwd j 1b7 8007c8000
offcore_response.other.l3_hit.snoop_hitm G 1b7 10001c8000
offcore_response.other.l3_hit.snoop_hitm g 1b7 10003c8000
offcore_response.other.l3_hit.snoop_miss G 1b7 2001c8000
offcore_response.other.l3_hit.snoop_miss gj 1b7 2003c8000
offcore_response.other.l3_hit.snoop_non_dram G 1b7 20001c8000
offcore_response.other.l3_hit.snoop_non_dram g 1b7 20003c8000
offcore_response.other.l3_hit.snoop_none G 1b7 801c8000
offcore_response.other.l3_hit.snoop_none gj 1b7 803c8000
offcore_response.other.l3_hit.snoop_not_needed G 1b7 1001c8000
offcore_response.other.l3_hit.snoop_not_needed g 1b7 1003c8000
offcore_response.other.l3_hit.spl_hit G 1b7 401c8000
offcore_response.other.l3_hit_e.any_snoop j 1b7 3f80088000
offcore_response.other.l3_hit_e.any_snoop G 1b7 3fc0088000
offcore_response.other.l3_hit_e.hit_other_core_fwd j 1b7 800088000
offcore_response.other.l3_hit_e.hit_other_core_no_fwd j 1b7 400088000
offcore_response.other.l3_hit_e.hitm_other_core j 1b7 1000088000
offcore_response.other.l3_hit_e.no_snoop_needed j 1b7 100088000
offcore_response.other.l3_hit_e.snoop_hit_no_fwd G 1b7 400088000
offcore_response.other.l3_hit_e.snoop_hitm G 1b7 1000088000
offcore_response.other.l3_hit_e.snoop_miss jG 1b7 200088000
offcore_response.other.l3_hit_e.snoop_non_dram G 1b7 2000088000
offcore_response.other.l3_hit_e.snoop_none jG 1b7 80088000
offcore_response.other.l3_hit_e.snoop_not_needed G 1b7 100088000
offcore_response.other.l3_hit_e.spl_hit G 1b7 40088000
offcore_response.other.l3_hit_f.any_snoop j 1b7 3f80208000
offcore_response.other.l3_hit_f.hit_other_core_fwd j 1b7 800208000
offcore_response.other.l3_hit_f.hit_other_core_no_fwd j 1b7 400208000
offcore_response.other.l3_hit_f.hitm_other_core j 1b7 1000208000
offcore_response.other.l3_hit_f.no_snoop_needed j 1b7 100208000
offcore_response.other.l3_hit_f.snoop_miss j 1b7 200208000
offcore_response.other.l3_hit_f.snoop_none j 1b7 80208000
offcore_response.other.l3_hit_m.any_snoop j 1b7 3f80048000
offcore_response.other.l3_hit_m.any_snoop G 1b7 3fc0048000
offcore_response.other.l3_hit_m.hit_other_core_fwd j 1b7 800048000
offcore_response.other.l3_hit_m.hit_other_core_no_fwd j 1b7 400048000
offcore_response.other.l3_hit_m.hitm_other_core j 1b7 1000048000
offcore_response.other.l3_hit_m.no_snoop_needed j 1b7 100048000
offcore_response.other.l3_hit_m.snoop_hit_no_fwd G 1b7 400048000
offcore_response.other.l3_hit_m.snoop_hitm G 1b7 1000048000
offcore_response.other.l3_hit_m.snoop_miss jG 1b7 200048000
offcore_response.other.l3_hit_m.snoop_non_dram G 1b7 2000048000
offcore_response.other.l3_hit_m.snoop_none jG 1b7 80048000
offcore_response.other.l3_hit_m.snoop_not_needed G 1b7 100048000
offcore_response.other.l3_hit_m.spl_hit G 1b7 40048000
offcore_response.other.l3_hit_s.any_snoop j 1b7 3f80108000
offcore_response.other.l3_hit_s.any_snoop G 1b7 3fc0108000
offcore_response.other.l3_hit_s.hit_other_core_fwd j 1b7 800108000
offcore_response.other.l3_hit_s.hit_other_core_no_fwd j 1b7 400108000
offcore_response.other.l3_hit_s.hitm_other_core j 1b7 1000108000
offcore_response.other.l3_hit_s.no_snoop_needed j 1b7 100108000
offcore_response.other.l3_hit_s.snoop_hit_no_fwd G 1b7 400108000
offcore_response.other.l3_hit_s.snoop_hitm G 1b7 1000108000
offcore_response.other.l3_hit_s.snoop_miss jG 1b7 200108000
offcore_response.other.l3_hit_s.snoop_non_dram G 1b7 2000108000
offcore_response.other.l3_hit_s.snoop_none jG 1b7 80108000
offcore_response.other.l3_hit_s.snoop_not_needed G 1b7 100108000
offcore_response.other.l3_hit_s.spl_hit G 1b7 40108000
offcore_response.other.l3_miss.any_snoop j 1b7 3fbc008000
offcore_response.other.l3_miss.any_snoop G 1b7 3ffc408000
offcore_response.other.l3_miss.hit_other_core_fwd j 1b7 83c008000
offcore_response.other.l3_miss.hit_other_core_no_fwd j 1b7 43c008000
offcore_response.other.l3_miss.hitm_other_core j 1b7 103c008000
offcore_response.other.l3_miss.no_snoop_needed j 1b7 13c008000
offcore_response.other.l3_miss.remote_hit_forward j 1b7 83fc08000
offcore_response.other.l3_miss.remote_hitm j 1b7 103fc08000
offcore_response.other.l3_miss.snoop_hit_no_fwd g 1b7 43c008000
offcore_response.other.l3_miss.snoop_hit_no_fwd G 1b7 43c408000
offcore_response.other.l3_miss.snoop_hitm G 1b7 103c408000
offcore_response.other.l3_miss.snoop_miss gj 1b7 23c008000
offcore_response.other.l3_miss.snoop_miss G 1b7 23c408000
offcore_response.other.l3_miss.snoop_non_dram G 1b7 203c408000
offcore_response.other.l3_miss.snoop_none gj 1b7 bc008000
offcore_response.other.l3_miss.snoop_none G 1b7 bc408000
offcore_response.other.l3_miss.snoop_not_needed g 1b7 13c008000
offcore_response.other.l3_miss.snoop_not_needed G 1b7 13c408000
offcore_response.other.l3_miss.spl_hit G 1b7 7c408000
offcore_response.other.l3_miss_local_dram.any_snoop gj 1b7 3f84008000
offcore_response.other.l3_miss_local_dram.any_snoop G 1b7 3fc4008000
offcore_response.other.l3_miss_local_dram.hit_other_core_fwd j 1b7 804008000
offcore_response.other.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404008000
offcore_response.other.l3_miss_local_dram.hitm_other_core j 1b7 1004008000
offcore_response.other.l3_miss_local_dram.no_snoop_needed j 1b7 104008000
offcore_response.other.l3_miss_local_dram.snoop_hit_no_fwd gG 1b7 404008000
offcore_response.other.l3_miss_local_dram.snoop_hitm gG 1b7 1004008000
offcore_response.other.l3_miss_local_dram.snoop_miss gjG 1b7 204008000
offcore_response.other.l3_miss_local_dram.snoop_miss_or_no_fwd j 1b7 604008000
offcore_response.other.l3_miss_local_dram.snoop_non_dram gG 1b7 2004008000
offcore_response.other.l3_miss_local_dram.snoop_none gjG 1b7 84008000
offcore_response.other.l3_miss_local_dram.snoop_not_needed gG 1b7 104008000
offcore_response.other.l3_miss_local_dram.spl_hit G 1b7 44008000
offcore_response.other.l3_miss_remote_dram.snoop_miss_or_no_fwd j 1b7 63b808000
offcore_response.other.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90008000
offcore_response.other.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810008000
offcore_response.other.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410008000
offcore_response.other.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010008000
offcore_response.other.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110008000
offcore_response.other.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210008000
offcore_response.other.l3_miss_remote_hop1_dram.snoop_none j 1b7 90008000
offcore_response.other.l4_hit_local_l4.any_snoop G 1b7 3fc0408000
offcore_response.other.l4_hit_local_l4.snoop_hit_no_fwd G 1b7 400408000
offcore_response.other.l4_hit_local_l4.snoop_hitm G 1b7 1000408000
offcore_response.other.l4_hit_local_l4.snoop_miss G 1b7 200408000
offcore_response.other.l4_hit_local_l4.snoop_non_dram G 1b7 2000408000
offcore_response.other.l4_hit_local_l4.snoop_none G 1b7 80408000
offcore_response.other.l4_hit_local_l4.snoop_not_needed G 1b7 100408000
offcore_response.other.l4_hit_local_l4.spl_hit G 1b7 40408000
offcore_response.other.pmm_hit_local_pmm.any_snoop j 1b7 3f80408000
offcore_response.other.pmm_hit_local_pmm.snoop_none j 1b7 80408000
offcore_response.other.pmm_hit_local_pmm.snoop_not_needed j 1b7 100408000
offcore_response.other.supplier_none.any_snoop gj 1b7 3f80028000
offcore_response.other.supplier_none.any_snoop G 1b7 3fc0028000
offcore_response.other.supplier_none.hit_other_core_fwd j 1b7 800028000
offcore_response.other.supplier_none.hit_other_core_no_fwd j 1b7 400028000
offcore_response.other.supplier_none.hitm_other_core j 1b7 1000028000
offcore_response.other.supplier_none.no_snoop_needed j 1b7 100028000
offcore_response.other.supplier_none.snoop_hit_no_fwd gG 1b7 400028000
offcore_response.other.supplier_none.snoop_hitm gG 1b7 1000028000
offcore_response.other.supplier_none.snoop_miss gjG 1b7 200028000
offcore_response.other.supplier_none.snoop_non_dram gG 1b7 2000028000
offcore_response.other.supplier_none.snoop_none gjG 1b7 80028000
offcore_response.other.supplier_none.snoop_not_needed gG 1b7 100028000
offcore_response.other.supplier_none.spl_hit G 1b7 40028000
offcore_response.partial_reads.any_response v 1b7 10080
offcore_response.partial_reads.ddr v 1b7 181800080
offcore_response.partial_reads.ddr_far v 1b7 101000080
offcore_response.partial_reads.ddr_near v 1b7 80800080
offcore_response.partial_reads.l2_hit_far_tile v 1b7 1800400080
offcore_response.partial_reads.l2_hit_far_tile_e_f v 1b7 800400080
offcore_response.partial_reads.l2_hit_far_tile_m v 1b7 1000400080
offcore_response.partial_reads.l2_hit_near_tile v 1b7 1800180080
offcore_response.partial_reads.l2_hit_near_tile_e_f v 1b7 800080080
offcore_response.partial_reads.l2_hit_near_tile_m v 1b7 1000080080
offcore_response.partial_reads.l2_hit_this_tile_e v 1b7 4000080
offcore_response.partial_reads.l2_hit_this_tile_f v 1b7 10000080
offcore_response.partial_reads.l2_hit_this_tile_m v 1b7 2000080
offcore_response.partial_reads.l2_hit_this_tile_s v 1b7 8000080
offcore_response.partial_reads.l2_miss.any F 1b7 1680000080
offcore_response.partial_reads.l2_miss.any n 1b7 3600000080
offcore_response.partial_reads.mcdram v 1b7 180600080
offcore_response.partial_reads.mcdram_far v 1b7 100400080
offcore_response.partial_reads.mcdram_near v 1b7 80200080
offcore_response.partial_reads.non_dram v 1b7 2000020080
offcore_response.partial_reads.outstanding v 1b7 4000000080
offcore_response.partial_streaming_stores.any_response v 1b7 14000
offcore_response.partial_streaming_stores.l2_hit n 1b7 44000
offcore_response.partial_streaming_stores.l2_miss.any n 1b7 3600004000
offcore_response.partial_streaming_stores.l2_miss.hit_other_core_no_fwd n 1b7 400004000
offcore_response.partial_streaming_stores.l2_miss.hitm_other_core n 1b7 1000004000
offcore_response.partial_streaming_stores.l2_miss.snoop_miss_or_no_snoop_needed n 1b7 200004000
offcore_response.partial_writes.any_response v 1b7 10100
offcore_response.partial_writes.ddr_far v 1b7 101000100
offcore_response.partial_writes.ddr_near v 1b7 80800100
offcore_response.partial_writes.l2_hit_far_tile v 1b7 1800400100
offcore_response.partial_writes.l2_hit_far_tile_e_f v 1b7 800400100
offcore_response.partial_writes.l2_hit_far_tile_m v 1b7 1000400100
offcore_response.partial_writes.l2_hit_near_tile v 1b7 1800180100
offcore_response.partial_writes.l2_hit_near_tile_e_f v 1b7 800080100
offcore_response.partial_writes.l2_hit_near_tile_m v 1b7 1000080100
offcore_response.partial_writes.l2_hit_this_tile_e v 1b7 4000100
offcore_response.partial_writes.l2_hit_this_tile_f v 1b7 10000100
offcore_response.partial_writes.l2_hit_this_tile_m v 1b7 2000100
offcore_response.partial_writes.l2_hit_this_tile_s v 1b7 8000100
offcore_response.partial_writes.l2_miss.any F 1b7 1680000100
offcore_response.partial_writes.l2_miss.any n 1b7 3600000100
offcore_response.partial_writes.mcdram v 1b7 180600100
offcore_response.partial_writes.mcdram_far v 1b7 100400100
offcore_response.partial_writes.mcdram_near v 1b7 80200100
offcore_response.pf_l1_data_rd.any_response ovF 1b7 12000
offcore_response.pf_l1_data_rd.ddr v 1b7 181802000
offcore_response.pf_l1_data_rd.ddr_far v 1b7 101002000
offcore_response.pf_l1_data_rd.ddr_near v 1b7 80802000
offcore_response.pf_l1_data_rd.l2_hit no 1b7 42000
offcore_response.pf_l1_data_rd.l2_hit_far_tile v 1b7 1800402000
offcore_response.pf_l1_data_rd.l2_hit_far_tile_e_f v 1b7 800402000
offcore_response.pf_l1_data_rd.l2_hit_far_tile_m v 1b7 1000402000
offcore_response.pf_l1_data_rd.l2_hit_near_tile v 1b7 1800182000
offcore_response.pf_l1_data_rd.l2_hit_near_tile_e_f v 1b7 800082000
offcore_response.pf_l1_data_rd.l2_hit_near_tile_m v 1b7 1000082000
offcore_response.pf_l1_data_rd.l2_hit_this_tile_e v 1b7 4002000
offcore_response.pf_l1_data_rd.l2_hit_this_tile_f v 1b7 10002000
offcore_response.pf_l1_data_rd.l2_hit_this_tile_m v 1b7 2002000
offcore_response.pf_l1_data_rd.l2_hit_this_tile_s v 1b7 8002000
offcore_response.pf_l1_data_rd.l2_miss.any F 1b7 1680002000
offcore_response.pf_l1_data_rd.l2_miss.any n 1b7 3600002000
offcore_response.pf_l1_data_rd.l2_miss.hit_other_core_no_fwd nF 1b7 400002000
offcore_response.pf_l1_data_rd.l2_miss.hitm_other_core noF 1b7 1000002000
offcore_response.pf_l1_data_rd.l2_miss.snoop_miss F 1b7 200002000
offcore_response.pf_l1_data_rd.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200002000
offcore_response.pf_l1_data_rd.mcdram_far v 1b7 100402000
offcore_response.pf_l1_data_rd.mcdram_near v 1b7 80202000
offcore_response.pf_l1_data_rd.outstanding ov 1b7 4000002000
offcore_response.pf_l1d_and_sw.any_response jH 1b7 10400
offcore_response.pf_l1d_and_sw.l3_hit.any_snoop jH 1b7 3f803c0400
offcore_response.pf_l1d_and_sw.l3_hit.hit_other_core_fwd j 1b7 8003c0400
offcore_response.pf_l1d_and_sw.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0400
offcore_response.pf_l1d_and_sw.l3_hit.hitm_other_core jH 1b7 10003c0400
offcore_response.pf_l1d_and_sw.l3_hit.no_snoop_needed jH 1b7 1003c0400
offcore_response.pf_l1d_and_sw.l3_hit.snoop_hit_with_fwd H 1b7 8003c0400
offcore_response.pf_l1d_and_sw.l3_hit.snoop_hit_with_fwd j 1b7 8007c0400
offcore_response.pf_l1d_and_sw.l3_hit.snoop_miss j 1b7 2003c0400
offcore_response.pf_l1d_and_sw.l3_hit.snoop_none j 1b7 803c0400
offcore_response.pf_l1d_and_sw.l3_hit_e.any_snoop j 1b7 3f80080400
offcore_response.pf_l1d_and_sw.l3_hit_e.hit_other_core_fwd j 1b7 800080400
offcore_response.pf_l1d_and_sw.l3_hit_e.hit_other_core_no_fwd j 1b7 400080400
offcore_response.pf_l1d_and_sw.l3_hit_e.hitm_other_core j 1b7 1000080400
offcore_response.pf_l1d_and_sw.l3_hit_e.no_snoop_needed j 1b7 100080400
offcore_response.pf_l1d_and_sw.l3_hit_e.snoop_miss j 1b7 200080400
offcore_response.pf_l1d_and_sw.l3_hit_e.snoop_none j 1b7 80080400
offcore_response.pf_l1d_and_sw.l3_hit_f.any_snoop j 1b7 3f80200400
offcore_response.pf_l1d_and_sw.l3_hit_f.hit_other_core_fwd j 1b7 800200400
offcore_response.pf_l1d_and_sw.l3_hit_f.hit_other_core_no_fwd j 1b7 400200400
offcore_response.pf_l1d_and_sw.l3_hit_f.hitm_other_core j 1b7 1000200400
offcore_response.pf_l1d_and_sw.l3_hit_f.no_snoop_needed j 1b7 100200400
offcore_response.pf_l1d_and_sw.l3_hit_f.snoop_miss j 1b7 200200400
offcore_response.pf_l1d_and_sw.l3_hit_f.snoop_none j 1b7 80200400
offcore_response.pf_l1d_and_sw.l3_hit_m.any_snoop j 1b7 3f80040400
offcore_response.pf_l1d_and_sw.l3_hit_m.hit_other_core_fwd j 1b7 800040400
offcore_response.pf_l1d_and_sw.l3_hit_m.hit_other_core_no_fwd j 1b7 400040400
offcore_response.pf_l1d_and_sw.l3_hit_m.hitm_other_core j 1b7 1000040400
offcore_response.pf_l1d_and_sw.l3_hit_m.no_snoop_needed j 1b7 100040400
offcore_response.pf_l1d_and_sw.l3_hit_m.snoop_miss j 1b7 200040400
offcore_response.pf_l1d_and_sw.l3_hit_m.snoop_none j 1b7 80040400
offcore_response.pf_l1d_and_sw.l3_hit_s.any_snoop j 1b7 3f80100400
offcore_response.pf_l1d_and_sw.l3_hit_s.hit_other_core_fwd j 1b7 800100400
offcore_response.pf_l1d_and_sw.l3_hit_s.hit_other_core_no_fwd j 1b7 400100400
offcore_response.pf_l1d_and_sw.l3_hit_s.hitm_other_core j 1b7 1000100400
offcore_response.pf_l1d_and_sw.l3_hit_s.no_snoop_needed j 1b7 100100400
offcore_response.pf_l1d_and_sw.l3_hit_s.snoop_miss j 1b7 200100400
offcore_response.pf_l1d_and_sw.l3_hit_s.snoop_none j 1b7 80100400
offcore_response.pf_l1d_and_sw.l3_miss.any_snoop jH 1b7 3fbc000400
offcore_response.pf_l1d_and_sw.l3_miss.hit_other_core_fwd j 1b7 83c000400
offcore_response.pf_l1d_and_sw.l3_miss.hit_other_core_no_fwd j 1b7 43c000400
offcore_response.pf_l1d_and_sw.l3_miss.hitm_other_core j 1b7 103c000400
offcore_response.pf_l1d_and_sw.l3_miss.no_snoop_needed j 1b7 13c000400
offcore_response.pf_l1d_and_sw.l3_miss.remote_hit_forward jH 1b7 83fc00400
offcore_response.pf_l1d_and_sw.l3_miss.remote_hitm jH 1b7 103fc00400
offcore_response.pf_l1d_and_sw.l3_miss.snoop_miss j 1b7 23c000400
offcore_response.pf_l1d_and_sw.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00400
offcore_response.pf_l1d_and_sw.l3_miss.snoop_none j 1b7 bc000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.any_snoop j 1b7 3f84000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.hitm_other_core j 1b7 1004000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.no_snoop_needed j 1b7 104000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.snoop_miss j 1b7 204000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000400
offcore_response.pf_l1d_and_sw.l3_miss_local_dram.snoop_none j 1b7 84000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000400
offcore_response.pf_l1d_and_sw.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000400
offcore_response.pf_l1d_and_sw.pmm_hit_local_pmm.any_snoop j 1b7 3f80400400
offcore_response.pf_l1d_and_sw.pmm_hit_local_pmm.snoop_none j 1b7 80400400
offcore_response.pf_l1d_and_sw.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400400
offcore_response.pf_l1d_and_sw.supplier_none.any_snoop j 1b7 3f80020400
offcore_response.pf_l1d_and_sw.supplier_none.hit_other_core_fwd j 1b7 800020400
offcore_response.pf_l1d_and_sw.supplier_none.hit_other_core_no_fwd j 1b7 400020400
offcore_response.pf_l1d_and_sw.supplier_none.hitm_other_core j 1b7 1000020400
offcore_response.pf_l1d_and_sw.supplier_none.no_snoop_needed j 1b7 100020400
offcore_response.pf_l1d_and_sw.supplier_none.snoop_miss j 1b7 200020400
offcore_response.pf_l1d_and_sw.supplier_none.snoop_none j 1b7 80020400
offcore_response.pf_l2_code_rd.any_response gv 1b7 10040
offcore_response.pf_l2_code_rd.ddr v 1b7 181800040
offcore_response.pf_l2_code_rd.ddr_far v 1b7 101000040
offcore_response.pf_l2_code_rd.ddr_near v 1b7 80800040
offcore_response.pf_l2_code_rd.l2_hit_far_tile v 1b7 1800400040
offcore_response.pf_l2_code_rd.l2_hit_far_tile_e_f v 1b7 800400040
offcore_response.pf_l2_code_rd.l2_hit_far_tile_m v 1b7 1000400040
offcore_response.pf_l2_code_rd.l2_hit_near_tile v 1b7 1800180040
offcore_response.pf_l2_code_rd.l2_hit_near_tile_e_f v 1b7 800080040
offcore_response.pf_l2_code_rd.l2_hit_near_tile_m v 1b7 1000080040
offcore_response.pf_l2_code_rd.l2_hit_this_tile_e v 1b7 4000040
offcore_response.pf_l2_code_rd.l2_hit_this_tile_f v 1b7 10000040
offcore_response.pf_l2_code_rd.l2_miss.any F 1b7 1680000040
offcore_response.pf_l2_code_rd.l2_miss.hit_other_core_no_fwd F 1b7 400000040
offcore_response.pf_l2_code_rd.l2_miss.snoop_miss F 1b7 200000040
offcore_response.pf_l2_code_rd.l3_hit.any_response r 1b7 3f803c0040
offcore_response.pf_l2_code_rd.l3_hit.any_snoop g 1b7 3f803c0040
offcore_response.pf_l2_code_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0040
offcore_response.pf_l2_code_rd.l3_hit.snoop_hitm g 1b7 10003c0040
offcore_response.pf_l2_code_rd.l3_hit.snoop_miss g 1b7 2003c0040
offcore_response.pf_l2_code_rd.l3_hit.snoop_non_dram g 1b7 20003c0040
offcore_response.pf_l2_code_rd.l3_hit.snoop_none g 1b7 803c0040
offcore_response.pf_l2_code_rd.l3_hit.snoop_not_needed g 1b7 1003c0040
offcore_response.pf_l2_code_rd.l3_miss.any_response r 1b7 3fffc00040
offcore_response.pf_l2_code_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000040
offcore_response.pf_l2_code_rd.l3_miss.snoop_miss g 1b7 23c000040
offcore_response.pf_l2_code_rd.l3_miss.snoop_none g 1b7 bc000040
offcore_response.pf_l2_code_rd.l3_miss.snoop_not_needed g 1b7 13c000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.any_snoop g 1b7 3f84000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.snoop_miss g 1b7 204000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.snoop_none g 1b7 84000040
offcore_response.pf_l2_code_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000040
offcore_response.pf_l2_code_rd.llc_hit.any_response s 1b7 3f803c0040
offcore_response.pf_l2_code_rd.llc_miss.any_response s 1b7 3fbfc00040
offcore_response.pf_l2_code_rd.mcdram_far v 1b7 100400040
offcore_response.pf_l2_code_rd.mcdram_near v 1b7 80200040
offcore_response.pf_l2_code_rd.outstanding v 1b7 4000000040
offcore_response.pf_l2_code_rd.supplier_none.any_snoop g 1b7 3f80020040
offcore_response.pf_l2_code_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020040
offcore_response.pf_l2_code_rd.supplier_none.snoop_hitm g 1b7 1000020040
offcore_response.pf_l2_code_rd.supplier_none.snoop_miss g 1b7 200020040
offcore_response.pf_l2_code_rd.supplier_none.snoop_non_dram g 1b7 2000020040
offcore_response.pf_l2_code_rd.supplier_none.snoop_none g 1b7 80020040
offcore_response.pf_l2_code_rd.supplier_none.snoop_not_needed g 1b7 100020040
offcore_response.pf_l2_data_rd.any_response gjoH 1b7 10010
offcore_response.pf_l2_data_rd.l2_hit no 1b7 40010
offcore_response.pf_l2_data_rd.l2_miss.any F 1b7 1680000010
offcore_response.pf_l2_data_rd.l2_miss.any n 1b7 3600000010
offcore_response.pf_l2_data_rd.l2_miss.hit_other_core_no_fwd nF 1b7 400000010
offcore_response.pf_l2_data_rd.l2_miss.hitm_other_core noF 1b7 1000000010
offcore_response.pf_l2_data_rd.l2_miss.snoop_miss F 1b7 200000010
offcore_response.pf_l2_data_rd.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000010
offcore_response.pf_l2_data_rd.l3_hit.any_response r 1b7 3f803c0010
offcore_response.pf_l2_data_rd.l3_hit.any_snoop gjH 1b7 3f803c0010
offcore_response.pf_l2_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0010
offcore_response.pf_l2_data_rd.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0010
offcore_response.pf_l2_data_rd.l3_hit.hitm_other_core jH 1b7 10003c0010
offcore_response.pf_l2_data_rd.l3_hit.no_snoop_needed jH 1b7 1003c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_hit_with_fwd H 1b7 8003c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_hitm g 1b7 10003c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_miss gj 1b7 2003c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_non_dram g 1b7 20003c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_none gj 1b7 803c0010
offcore_response.pf_l2_data_rd.l3_hit.snoop_not_needed g 1b7 1003c0010
offcore_response.pf_l2_data_rd.l3_hit_e.any_snoop j 1b7 3f80080010
offcore_response.pf_l2_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080010
offcore_response.pf_l2_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080010
offcore_response.pf_l2_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080010
offcore_response.pf_l2_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080010
offcore_response.pf_l2_data_rd.l3_hit_e.snoop_miss j 1b7 200080010
offcore_response.pf_l2_data_rd.l3_hit_e.snoop_none j 1b7 80080010
offcore_response.pf_l2_data_rd.l3_hit_f.any_snoop j 1b7 3f80200010
offcore_response.pf_l2_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200010
offcore_response.pf_l2_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200010
offcore_response.pf_l2_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200010
offcore_response.pf_l2_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200010
offcore_response.pf_l2_data_rd.l3_hit_f.snoop_miss j 1b7 200200010
offcore_response.pf_l2_data_rd.l3_hit_f.snoop_none j 1b7 80200010
offcore_response.pf_l2_data_rd.l3_hit_m.any_snoop j 1b7 3f80040010
offcore_response.pf_l2_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040010
offcore_response.pf_l2_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040010
offcore_response.pf_l2_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040010
offcore_response.pf_l2_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040010
offcore_response.pf_l2_data_rd.l3_hit_m.snoop_miss j 1b7 200040010
offcore_response.pf_l2_data_rd.l3_hit_m.snoop_none j 1b7 80040010
offcore_response.pf_l2_data_rd.l3_hit_s.any_snoop j 1b7 3f80100010
offcore_response.pf_l2_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100010
offcore_response.pf_l2_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100010
offcore_response.pf_l2_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100010
offcore_response.pf_l2_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100010
offcore_response.pf_l2_data_rd.l3_hit_s.snoop_miss j 1b7 200100010
offcore_response.pf_l2_data_rd.l3_hit_s.snoop_none j 1b7 80100010
offcore_response.pf_l2_data_rd.l3_miss.any_response r 1b7 3fffc00010
offcore_response.pf_l2_data_rd.l3_miss.any_snoop jH 1b7 3fbc000010
offcore_response.pf_l2_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000010
offcore_response.pf_l2_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000010
offcore_response.pf_l2_data_rd.l3_miss.hitm_other_core j 1b7 103c000010
offcore_response.pf_l2_data_rd.l3_miss.no_snoop_needed j 1b7 13c000010
offcore_response.pf_l2_data_rd.l3_miss.remote_hit_forward jH 1b7 83fc00010
offcore_response.pf_l2_data_rd.l3_miss.remote_hitm jH 1b7 103fc00010
offcore_response.pf_l2_data_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000010
offcore_response.pf_l2_data_rd.l3_miss.snoop_miss gj 1b7 23c000010
offcore_response.pf_l2_data_rd.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00010
offcore_response.pf_l2_data_rd.l3_miss.snoop_none gj 1b7 bc000010
offcore_response.pf_l2_data_rd.l3_miss.snoop_not_needed g 1b7 13c000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.any_snoop gj 1b7 3f84000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_miss gj 1b7 204000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_none gj 1b7 84000010
offcore_response.pf_l2_data_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000010
offcore_response.pf_l2_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000010
offcore_response.pf_l2_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000010
offcore_response.pf_l2_data_rd.llc_hit.any_response s 1b7 3f803c0010
offcore_response.pf_l2_data_rd.llc_miss.any_response s 1b7 3fbfc00010
offcore_response.pf_l2_data_rd.outstanding o 1b7 4000000010
offcore_response.pf_l2_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400010
offcore_response.pf_l2_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400010
offcore_response.pf_l2_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400010
offcore_response.pf_l2_data_rd.supplier_none.any_snoop gj 1b7 3f80020010
offcore_response.pf_l2_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020010
offcore_response.pf_l2_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020010
offcore_response.pf_l2_data_rd.supplier_none.hitm_other_core j 1b7 1000020010
offcore_response.pf_l2_data_rd.supplier_none.no_snoop_needed j 1b7 100020010
offcore_response.pf_l2_data_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020010
offcore_response.pf_l2_data_rd.supplier_none.snoop_hitm g 1b7 1000020010
offcore_response.pf_l2_data_rd.supplier_none.snoop_miss gj 1b7 200020010
offcore_response.pf_l2_data_rd.supplier_none.snoop_non_dram g 1b7 2000020010
offcore_response.pf_l2_data_rd.supplier_none.snoop_none gj 1b7 80020010
offcore_response.pf_l2_data_rd.supplier_none.snoop_not_needed g 1b7 100020010
offcore_response.pf_l2_rfo.any_response gjovH 1b7 10020
offcore_response.pf_l2_rfo.ddr v 1b7 181800020
offcore_response.pf_l2_rfo.ddr_far v 1b7 101000020
offcore_response.pf_l2_rfo.ddr_near v 1b7 80800020
offcore_response.pf_l2_rfo.l2_hit no 1b7 40020
offcore_response.pf_l2_rfo.l2_hit_far_tile_e_f v 1b7 800400020
offcore_response.pf_l2_rfo.l2_hit_far_tile_m v 1b7 1000400020
offcore_response.pf_l2_rfo.l2_hit_near_tile v 1b7 1800180020
offcore_response.pf_l2_rfo.l2_hit_near_tile_e_f v 1b7 800080020
offcore_response.pf_l2_rfo.l2_hit_near_tile_m v 1b7 1000080020
offcore_response.pf_l2_rfo.l2_hit_this_tile_e v 1b7 4000020
offcore_response.pf_l2_rfo.l2_hit_this_tile_f v 1b7 10000020
offcore_response.pf_l2_rfo.l2_hit_this_tile_m v 1b7 2000020
offcore_response.pf_l2_rfo.l2_hit_this_tile_s v 1b7 8000020
offcore_response.pf_l2_rfo.l2_miss.any F 1b7 1680000020
offcore_response.pf_l2_rfo.l2_miss.any n 1b7 3600000020
offcore_response.pf_l2_rfo.l2_miss.hit_other_core_no_fwd nF 1b7 400000020
offcore_response.pf_l2_rfo.l2_miss.hitm_other_core noF 1b7 1000000020
offcore_response.pf_l2_rfo.l2_miss.snoop_miss F 1b7 200000020
offcore_response.pf_l2_rfo.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200000020
offcore_response.pf_l2_rfo.l3_hit.any_response r 1b7 3f803c0020
offcore_response.pf_l2_rfo.l3_hit.any_snoop gjH 1b7 3f803c0020
offcore_response.pf_l2_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0020
offcore_response.pf_l2_rfo.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0020
offcore_response.pf_l2_rfo.l3_hit.hitm_other_core jH 1b7 10003c0020
offcore_response.pf_l2_rfo.l3_hit.no_snoop_needed jH 1b7 1003c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_hit_no_fwd g 1b7 4003c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_hit_with_fwd H 1b7 8003c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_hitm g 1b7 10003c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_miss gj 1b7 2003c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_non_dram g 1b7 20003c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_none gj 1b7 803c0020
offcore_response.pf_l2_rfo.l3_hit.snoop_not_needed g 1b7 1003c0020
offcore_response.pf_l2_rfo.l3_hit_e.any_snoop j 1b7 3f80080020
offcore_response.pf_l2_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080020
offcore_response.pf_l2_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080020
offcore_response.pf_l2_rfo.l3_hit_e.hitm_other_core j 1b7 1000080020
offcore_response.pf_l2_rfo.l3_hit_e.no_snoop_needed j 1b7 100080020
offcore_response.pf_l2_rfo.l3_hit_e.snoop_miss j 1b7 200080020
offcore_response.pf_l2_rfo.l3_hit_e.snoop_none j 1b7 80080020
offcore_response.pf_l2_rfo.l3_hit_f.any_snoop j 1b7 3f80200020
offcore_response.pf_l2_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200020
offcore_response.pf_l2_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200020
offcore_response.pf_l2_rfo.l3_hit_f.hitm_other_core j 1b7 1000200020
offcore_response.pf_l2_rfo.l3_hit_f.no_snoop_needed j 1b7 100200020
offcore_response.pf_l2_rfo.l3_hit_f.snoop_miss j 1b7 200200020
offcore_response.pf_l2_rfo.l3_hit_f.snoop_none j 1b7 80200020
offcore_response.pf_l2_rfo.l3_hit_m.any_snoop j 1b7 3f80040020
offcore_response.pf_l2_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040020
offcore_response.pf_l2_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040020
offcore_response.pf_l2_rfo.l3_hit_m.hitm_other_core j 1b7 1000040020
offcore_response.pf_l2_rfo.l3_hit_m.no_snoop_needed j 1b7 100040020
offcore_response.pf_l2_rfo.l3_hit_m.snoop_miss j 1b7 200040020
offcore_response.pf_l2_rfo.l3_hit_m.snoop_none j 1b7 80040020
offcore_response.pf_l2_rfo.l3_hit_s.any_snoop j 1b7 3f80100020
offcore_response.pf_l2_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100020
offcore_response.pf_l2_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100020
offcore_response.pf_l2_rfo.l3_hit_s.hitm_other_core j 1b7 1000100020
offcore_response.pf_l2_rfo.l3_hit_s.no_snoop_needed j 1b7 100100020
offcore_response.pf_l2_rfo.l3_hit_s.snoop_miss j 1b7 200100020
offcore_response.pf_l2_rfo.l3_hit_s.snoop_none j 1b7 80100020
offcore_response.pf_l2_rfo.l3_miss.any_response r 1b7 3fffc00020
offcore_response.pf_l2_rfo.l3_miss.any_snoop jH 1b7 3fbc000020
offcore_response.pf_l2_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000020
offcore_response.pf_l2_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000020
offcore_response.pf_l2_rfo.l3_miss.hitm_other_core j 1b7 103c000020
offcore_response.pf_l2_rfo.l3_miss.no_snoop_needed j 1b7 13c000020
offcore_response.pf_l2_rfo.l3_miss.remote_hit_forward jH 1b7 83fc00020
offcore_response.pf_l2_rfo.l3_miss.remote_hitm jH 1b7 103fc00020
offcore_response.pf_l2_rfo.l3_miss.snoop_hit_no_fwd g 1b7 43c000020
offcore_response.pf_l2_rfo.l3_miss.snoop_miss gj 1b7 23c000020
offcore_response.pf_l2_rfo.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00020
offcore_response.pf_l2_rfo.l3_miss.snoop_none gj 1b7 bc000020
offcore_response.pf_l2_rfo.l3_miss.snoop_not_needed g 1b7 13c000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.any_snoop gj 1b7 3f84000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_hitm g 1b7 1004000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_miss gj 1b7 204000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_non_dram g 1b7 2004000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_none gj 1b7 84000020
offcore_response.pf_l2_rfo.l3_miss_local_dram.snoop_not_needed g 1b7 104000020
offcore_response.pf_l2_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000020
offcore_response.pf_l2_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000020
offcore_response.pf_l2_rfo.llc_hit.any_response s 1b7 3f803c0020
offcore_response.pf_l2_rfo.llc_miss.any_response s 1b7 3fbfc00020
offcore_response.pf_l2_rfo.mcdram v 1b7 180600020
offcore_response.pf_l2_rfo.mcdram_far v 1b7 100400020
offcore_response.pf_l2_rfo.mcdram_near v 1b7 80200020
offcore_response.pf_l2_rfo.non_dram v 1b7 2000020020
offcore_response.pf_l2_rfo.outstanding o 1b7 4000000020
offcore_response.pf_l2_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400020
offcore_response.pf_l2_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400020
offcore_response.pf_l2_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400020
offcore_response.pf_l2_rfo.supplier_none.any_snoop gj 1b7 3f80020020
offcore_response.pf_l2_rfo.supplier_none.hit_other_core_fwd j 1b7 800020020
offcore_response.pf_l2_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020020
offcore_response.pf_l2_rfo.supplier_none.hitm_other_core j 1b7 1000020020
offcore_response.pf_l2_rfo.supplier_none.no_snoop_needed j 1b7 100020020
offcore_response.pf_l2_rfo.supplier_none.snoop_hit_no_fwd g 1b7 400020020
offcore_response.pf_l2_rfo.supplier_none.snoop_hitm g 1b7 1000020020
offcore_response.pf_l2_rfo.supplier_none.snoop_miss gj 1b7 200020020
offcore_response.pf_l2_rfo.supplier_none.snoop_non_dram g 1b7 2000020020
offcore_response.pf_l2_rfo.supplier_none.snoop_none gj 1b7 80020020
offcore_response.pf_l2_rfo.supplier_none.snoop_not_needed g 1b7 100020020
offcore_response.pf_l3_code_rd.any_response g 1b7 10200
offcore_response.pf_l3_code_rd.l3_hit.any_response r 1b7 3f803c0200
offcore_response.pf_l3_code_rd.l3_hit.any_snoop g 1b7 3f803c0200
offcore_response.pf_l3_code_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0200
offcore_response.pf_l3_code_rd.l3_hit.snoop_hitm g 1b7 10003c0200
offcore_response.pf_l3_code_rd.l3_hit.snoop_miss g 1b7 2003c0200
offcore_response.pf_l3_code_rd.l3_hit.snoop_non_dram g 1b7 20003c0200
offcore_response.pf_l3_code_rd.l3_hit.snoop_none g 1b7 803c0200
offcore_response.pf_l3_code_rd.l3_hit.snoop_not_needed g 1b7 1003c0200
offcore_response.pf_l3_code_rd.l3_miss.any_response r 1b7 3fffc00200
offcore_response.pf_l3_code_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000200
offcore_response.pf_l3_code_rd.l3_miss.snoop_miss g 1b7 23c000200
offcore_response.pf_l3_code_rd.l3_miss.snoop_none g 1b7 bc000200
offcore_response.pf_l3_code_rd.l3_miss.snoop_not_needed g 1b7 13c000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.any_snoop g 1b7 3f84000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.snoop_miss g 1b7 204000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.snoop_none g 1b7 84000200
offcore_response.pf_l3_code_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000200
offcore_response.pf_l3_code_rd.supplier_none.any_snoop g 1b7 3f80020200
offcore_response.pf_l3_code_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020200
offcore_response.pf_l3_code_rd.supplier_none.snoop_hitm g 1b7 1000020200
offcore_response.pf_l3_code_rd.supplier_none.snoop_miss g 1b7 200020200
offcore_response.pf_l3_code_rd.supplier_none.snoop_non_dram g 1b7 2000020200
offcore_response.pf_l3_code_rd.supplier_none.snoop_none g 1b7 80020200
offcore_response.pf_l3_code_rd.supplier_none.snoop_not_needed g 1b7 100020200
offcore_response.pf_l3_data_rd.any_response gjH 1b7 10080
offcore_response.pf_l3_data_rd.l3_hit.any_response r 1b7 3f803c0080
offcore_response.pf_l3_data_rd.l3_hit.any_snoop gjH 1b7 3f803c0080
offcore_response.pf_l3_data_rd.l3_hit.hit_other_core_fwd j 1b7 8003c0080
offcore_response.pf_l3_data_rd.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0080
offcore_response.pf_l3_data_rd.l3_hit.hitm_other_core jH 1b7 10003c0080
offcore_response.pf_l3_data_rd.l3_hit.no_snoop_needed jH 1b7 1003c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_hit_no_fwd g 1b7 4003c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_hit_with_fwd H 1b7 8003c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_hit_with_fwd j 1b7 8007c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_hitm g 1b7 10003c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_miss gj 1b7 2003c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_non_dram g 1b7 20003c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_none gj 1b7 803c0080
offcore_response.pf_l3_data_rd.l3_hit.snoop_not_needed g 1b7 1003c0080
offcore_response.pf_l3_data_rd.l3_hit_e.any_snoop j 1b7 3f80080080
offcore_response.pf_l3_data_rd.l3_hit_e.hit_other_core_fwd j 1b7 800080080
offcore_response.pf_l3_data_rd.l3_hit_e.hit_other_core_no_fwd j 1b7 400080080
offcore_response.pf_l3_data_rd.l3_hit_e.hitm_other_core j 1b7 1000080080
offcore_response.pf_l3_data_rd.l3_hit_e.no_snoop_needed j 1b7 100080080
offcore_response.pf_l3_data_rd.l3_hit_e.snoop_miss j 1b7 200080080
offcore_response.pf_l3_data_rd.l3_hit_e.snoop_none j 1b7 80080080
offcore_response.pf_l3_data_rd.l3_hit_f.any_snoop j 1b7 3f80200080
offcore_response.pf_l3_data_rd.l3_hit_f.hit_other_core_fwd j 1b7 800200080
offcore_response.pf_l3_data_rd.l3_hit_f.hit_other_core_no_fwd j 1b7 400200080
offcore_response.pf_l3_data_rd.l3_hit_f.hitm_other_core j 1b7 1000200080
offcore_response.pf_l3_data_rd.l3_hit_f.no_snoop_needed j 1b7 100200080
offcore_response.pf_l3_data_rd.l3_hit_f.snoop_miss j 1b7 200200080
offcore_response.pf_l3_data_rd.l3_hit_f.snoop_none j 1b7 80200080
offcore_response.pf_l3_data_rd.l3_hit_m.any_snoop j 1b7 3f80040080
offcore_response.pf_l3_data_rd.l3_hit_m.hit_other_core_fwd j 1b7 800040080
offcore_response.pf_l3_data_rd.l3_hit_m.hit_other_core_no_fwd j 1b7 400040080
offcore_response.pf_l3_data_rd.l3_hit_m.hitm_other_core j 1b7 1000040080
offcore_response.pf_l3_data_rd.l3_hit_m.no_snoop_needed j 1b7 100040080
offcore_response.pf_l3_data_rd.l3_hit_m.snoop_miss j 1b7 200040080
offcore_response.pf_l3_data_rd.l3_hit_m.snoop_none j 1b7 80040080
offcore_response.pf_l3_data_rd.l3_hit_s.any_snoop j 1b7 3f80100080
offcore_response.pf_l3_data_rd.l3_hit_s.hit_other_core_fwd j 1b7 800100080
offcore_response.pf_l3_data_rd.l3_hit_s.hit_other_core_no_fwd j 1b7 400100080
offcore_response.pf_l3_data_rd.l3_hit_s.hitm_other_core j 1b7 1000100080
offcore_response.pf_l3_data_rd.l3_hit_s.no_snoop_needed j 1b7 100100080
offcore_response.pf_l3_data_rd.l3_hit_s.snoop_miss j 1b7 200100080
offcore_response.pf_l3_data_rd.l3_hit_s.snoop_none j 1b7 80100080
offcore_response.pf_l3_data_rd.l3_miss.any_response r 1b7 3fffc00080
offcore_response.pf_l3_data_rd.l3_miss.any_snoop jH 1b7 3fbc000080
offcore_response.pf_l3_data_rd.l3_miss.hit_other_core_fwd j 1b7 83c000080
offcore_response.pf_l3_data_rd.l3_miss.hit_other_core_no_fwd j 1b7 43c000080
offcore_response.pf_l3_data_rd.l3_miss.hitm_other_core j 1b7 103c000080
offcore_response.pf_l3_data_rd.l3_miss.no_snoop_needed j 1b7 13c000080
offcore_response.pf_l3_data_rd.l3_miss.remote_hit_forward jH 1b7 83fc00080
offcore_response.pf_l3_data_rd.l3_miss.remote_hitm jH 1b7 103fc00080
offcore_response.pf_l3_data_rd.l3_miss.snoop_hit_no_fwd g 1b7 43c000080
offcore_response.pf_l3_data_rd.l3_miss.snoop_miss gj 1b7 23c000080
offcore_response.pf_l3_data_rd.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00080
offcore_response.pf_l3_data_rd.l3_miss.snoop_none gj 1b7 bc000080
offcore_response.pf_l3_data_rd.l3_miss.snoop_not_needed g 1b7 13c000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.any_snoop gj 1b7 3f84000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.hitm_other_core j 1b7 1004000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.no_snoop_needed j 1b7 104000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_hitm g 1b7 1004000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_miss gj 1b7 204000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_non_dram g 1b7 2004000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_none gj 1b7 84000080
offcore_response.pf_l3_data_rd.l3_miss_local_dram.snoop_not_needed g 1b7 104000080
offcore_response.pf_l3_data_rd.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000080
offcore_response.pf_l3_data_rd.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000080
offcore_response.pf_l3_data_rd.pmm_hit_local_pmm.any_snoop j 1b7 3f80400080
offcore_response.pf_l3_data_rd.pmm_hit_local_pmm.snoop_none j 1b7 80400080
offcore_response.pf_l3_data_rd.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400080
offcore_response.pf_l3_data_rd.supplier_none.any_snoop gj 1b7 3f80020080
offcore_response.pf_l3_data_rd.supplier_none.hit_other_core_fwd j 1b7 800020080
offcore_response.pf_l3_data_rd.supplier_none.hit_other_core_no_fwd j 1b7 400020080
offcore_response.pf_l3_data_rd.supplier_none.hitm_other_core j 1b7 1000020080
offcore_response.pf_l3_data_rd.supplier_none.no_snoop_needed j 1b7 100020080
offcore_response.pf_l3_data_rd.supplier_none.snoop_hit_no_fwd g 1b7 400020080
offcore_response.pf_l3_data_rd.supplier_none.snoop_hitm g 1b7 1000020080
offcore_response.pf_l3_data_rd.supplier_none.snoop_miss gj 1b7 200020080
offcore_response.pf_l3_data_rd.supplier_none.snoop_non_dram g 1b7 2000020080
offcore_response.pf_l3_data_rd.supplier_none.snoop_none gj 1b7 80020080
offcore_response.pf_l3_data_rd.supplier_none.snoop_not_needed g 1b7 100020080
offcore_response.pf_l3_rfo.any_response gjH 1b7 10100
offcore_response.pf_l3_rfo.l3_hit.any_response r 1b7 3f803c0100
offcore_response.pf_l3_rfo.l3_hit.any_snoop gjH 1b7 3f803c0100
offcore_response.pf_l3_rfo.l3_hit.hit_other_core_fwd j 1b7 8003c0100
offcore_response.pf_l3_rfo.l3_hit.hit_other_core_no_fwd jH 1b7 4003c0100
offcore_response.pf_l3_rfo.l3_hit.hitm_other_core jH 1b7 10003c0100
offcore_response.pf_l3_rfo.l3_hit.no_snoop_needed jH 1b7 1003c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_hit_no_fwd g 1b7 4003c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_hit_with_fwd H 1b7 8003c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_hit_with_fwd j 1b7 8007c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_hitm g 1b7 10003c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_miss gj 1b7 2003c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_non_dram g 1b7 20003c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_none gj 1b7 803c0100
offcore_response.pf_l3_rfo.l3_hit.snoop_not_needed g 1b7 1003c0100
offcore_response.pf_l3_rfo.l3_hit_e.any_snoop j 1b7 3f80080100
offcore_response.pf_l3_rfo.l3_hit_e.hit_other_core_fwd j 1b7 800080100
offcore_response.pf_l3_rfo.l3_hit_e.hit_other_core_no_fwd j 1b7 400080100
offcore_response.pf_l3_rfo.l3_hit_e.hitm_other_core j 1b7 1000080100
offcore_response.pf_l3_rfo.l3_hit_e.no_snoop_needed j 1b7 100080100
offcore_response.pf_l3_rfo.l3_hit_e.snoop_miss j 1b7 200080100
offcore_response.pf_l3_rfo.l3_hit_e.snoop_none j 1b7 80080100
offcore_response.pf_l3_rfo.l3_hit_f.any_snoop j 1b7 3f80200100
offcore_response.pf_l3_rfo.l3_hit_f.hit_other_core_fwd j 1b7 800200100
offcore_response.pf_l3_rfo.l3_hit_f.hit_other_core_no_fwd j 1b7 400200100
offcore_response.pf_l3_rfo.l3_hit_f.hitm_other_core j 1b7 1000200100
offcore_response.pf_l3_rfo.l3_hit_f.no_snoop_needed j 1b7 100200100
offcore_response.pf_l3_rfo.l3_hit_f.snoop_miss j 1b7 200200100
offcore_response.pf_l3_rfo.l3_hit_f.snoop_none j 1b7 80200100
offcore_response.pf_l3_rfo.l3_hit_m.any_snoop j 1b7 3f80040100
offcore_response.pf_l3_rfo.l3_hit_m.hit_other_core_fwd j 1b7 800040100
offcore_response.pf_l3_rfo.l3_hit_m.hit_other_core_no_fwd j 1b7 400040100
offcore_response.pf_l3_rfo.l3_hit_m.hitm_other_core j 1b7 1000040100
offcore_response.pf_l3_rfo.l3_hit_m.no_snoop_needed j 1b7 100040100
offcore_response.pf_l3_rfo.l3_hit_m.snoop_miss j 1b7 200040100
offcore_response.pf_l3_rfo.l3_hit_m.snoop_none j 1b7 80040100
offcore_response.pf_l3_rfo.l3_hit_s.any_snoop j 1b7 3f80100100
offcore_response.pf_l3_rfo.l3_hit_s.hit_other_core_fwd j 1b7 800100100
offcore_response.pf_l3_rfo.l3_hit_s.hit_other_core_no_fwd j 1b7 400100100
offcore_response.pf_l3_rfo.l3_hit_s.hitm_other_core j 1b7 1000100100
offcore_response.pf_l3_rfo.l3_hit_s.no_snoop_needed j 1b7 100100100
offcore_response.pf_l3_rfo.l3_hit_s.snoop_miss j 1b7 200100100
offcore_response.pf_l3_rfo.l3_hit_s.snoop_none j 1b7 80100100
offcore_response.pf_l3_rfo.l3_miss.any_response r 1b7 3fffc00100
offcore_response.pf_l3_rfo.l3_miss.any_snoop jH 1b7 3fbc000100
offcore_response.pf_l3_rfo.l3_miss.hit_other_core_fwd j 1b7 83c000100
offcore_response.pf_l3_rfo.l3_miss.hit_other_core_no_fwd j 1b7 43c000100
offcore_response.pf_l3_rfo.l3_miss.hitm_other_core j 1b7 103c000100
offcore_response.pf_l3_rfo.l3_miss.no_snoop_needed j 1b7 13c000100
offcore_response.pf_l3_rfo.l3_miss.remote_hit_forward jH 1b7 83fc00100
offcore_response.pf_l3_rfo.l3_miss.remote_hitm jH 1b7 103fc00100
offcore_response.pf_l3_rfo.l3_miss.snoop_hit_no_fwd g 1b7 43c000100
offcore_response.pf_l3_rfo.l3_miss.snoop_miss gj 1b7 23c000100
offcore_response.pf_l3_rfo.l3_miss.snoop_miss_or_no_fwd H 1b7 63fc00100
offcore_response.pf_l3_rfo.l3_miss.snoop_none gj 1b7 bc000100
offcore_response.pf_l3_rfo.l3_miss.snoop_not_needed g 1b7 13c000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.any_snoop gj 1b7 3f84000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.hit_other_core_fwd j 1b7 804000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.hit_other_core_no_fwd j 1b7 404000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.hitm_other_core j 1b7 1004000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.no_snoop_needed j 1b7 104000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_hit_no_fwd g 1b7 404000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_hitm g 1b7 1004000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_miss gj 1b7 204000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_miss_or_no_fwd jH 1b7 604000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_non_dram g 1b7 2004000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_none gj 1b7 84000100
offcore_response.pf_l3_rfo.l3_miss_local_dram.snoop_not_needed g 1b7 104000100
offcore_response.pf_l3_rfo.l3_miss_remote_dram.snoop_miss_or_no_fwd jH 1b7 63b800100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.any_snoop j 1b7 3f90000100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.hit_other_core_fwd j 1b7 810000100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.hit_other_core_no_fwd j 1b7 410000100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.hitm_other_core j 1b7 1010000100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.no_snoop_needed j 1b7 110000100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.snoop_miss j 1b7 210000100
offcore_response.pf_l3_rfo.l3_miss_remote_hop1_dram.snoop_none j 1b7 90000100
offcore_response.pf_l3_rfo.pmm_hit_local_pmm.any_snoop j 1b7 3f80400100
offcore_response.pf_l3_rfo.pmm_hit_local_pmm.snoop_none j 1b7 80400100
offcore_response.pf_l3_rfo.pmm_hit_local_pmm.snoop_not_needed j 1b7 100400100
offcore_response.pf_l3_rfo.supplier_none.any_snoop gj 1b7 3f80020100
offcore_response.pf_l3_rfo.supplier_none.hit_other_core_fwd j 1b7 800020100
offcore_response.pf_l3_rfo.supplier_none.hit_other_core_no_fwd j 1b7 400020100
offcore_response.pf_l3_rfo.supplier_none.hitm_other_core j 1b7 1000020100
offcore_response.pf_l3_rfo.supplier_none.no_snoop_needed j 1b7 100020100
offcore_response.pf_l3_rfo.supplier_none.snoop_hit_no_fwd g 1b7 400020100
offcore_response.pf_l3_rfo.supplier_none.snoop_hitm g 1b7 1000020100
offcore_response.pf_l3_rfo.supplier_none.snoop_miss gj 1b7 200020100
offcore_response.pf_l3_rfo.supplier_none.snoop_non_dram g 1b7 2000020100
offcore_response.pf_l3_rfo.supplier_none.snoop_none gj 1b7 80020100
offcore_response.pf_l3_rfo.supplier_none.snoop_not_needed g 1b7 100020100
offcore_response.pf_llc_code_rd.llc_hit.any_response is 1b7 3f803c0200
offcore_response.pf_llc_code_rd.llc_miss.any_response is 1b7 3fbfc00200
offcore_response.pf_llc_data_rd.llc_hit.any_response s 1b7 3f803c0080
offcore_response.pf_llc_data_rd.llc_miss.any_response s 1b7 3fbfc00080
offcore_response.pf_llc_rfo.llc_hit.any_response is 1b7 3f803c0100
offcore_response.pf_llc_rfo.llc_miss.any_response is 1b7 3fbfc00100
offcore_response.pf_software.any_response v 1b7 11000
offcore_response.pf_software.ddr v 1b7 181801000
offcore_response.pf_software.ddr_far v 1b7 101001000
offcore_response.pf_software.ddr_near v 1b7 80801000
offcore_response.pf_software.l2_hit_far_tile v 1b7 1800401000
offcore_response.pf_software.l2_hit_far_tile_e_f v 1b7 800401000
offcore_response.pf_software.l2_hit_far_tile_m v 1b7 1000401000
offcore_response.pf_software.l2_hit_near_tile v 1b7 1800181000
offcore_response.pf_software.l2_hit_near_tile_e_f v 1b7 800081000
offcore_response.pf_software.l2_hit_near_tile_m v 1b7 1000081000
offcore_response.pf_software.l2_hit_this_tile_e v 1b7 4001000
offcore_response.pf_software.l2_hit_this_tile_f v 1b7 10001000
offcore_response.pf_software.l2_hit_this_tile_m v 1b7 2001000
offcore_response.pf_software.l2_hit_this_tile_s v 1b7 8001000
offcore_response.pf_software.mcdram v 1b7 180601000
offcore_response.pf_software.mcdram_far v 1b7 100401000
offcore_response.pf_software.mcdram_near v 1b7 80201000
offcore_response.pf_software.outstanding v 1b7 4000001000
offcore_response.streaming_stores.any_response ov 1b7 14800
offcore_response.streaming_stores.l2_hit no 1b7 44800
offcore_response.streaming_stores.l2_miss.any F 1b7 1680004800
offcore_response.streaming_stores.l2_miss.any n 1b7 3600004800
offcore_response.streaming_stores.l2_miss.hitm_other_core o 1b7 1000004800
offcore_response.streaming_stores.l2_miss.snoop_miss_or_no_snoop_needed o 1b7 200004800
offcore_response.streaming_stores.outstanding o 1b7 4000004800
offcore_response.sw_prefetch.any_response o 1b7 11000
offcore_response.sw_prefetch.l2_hit no 1b7 41000
offcore_response.sw_prefetch.l2_miss.any n 1b7 3600001000
offcore_response.sw_prefetch.l2_miss.hit_other_core_no_fwd n 1b7 400001000
offcore_response.sw_prefetch.l2_miss.hitm_other_core no 1b7 1000001000
offcore_response.sw_prefetch.l2_miss.snoop_miss_or_no_snoop_needed no 1b7 200001000
offcore_response.sw_prefetch.outstanding o 1b7 4000001000
offcore_response.uc_code_reads.any_response v 1b7 10200
offcore_response.uc_code_reads.ddr v 1b7 181800200
offcore_response.uc_code_reads.ddr_far v 1b7 101000200
offcore_response.uc_code_reads.ddr_near v 1b7 80800200
offcore_response.uc_code_reads.l2_hit_far_tile_e_f v 1b7 800400200
offcore_response.uc_code_reads.l2_hit_far_tile_m v 1b7 1000400200
offcore_response.uc_code_reads.l2_hit_near_tile v 1b7 1800180200
offcore_response.uc_code_reads.l2_hit_near_tile_e_f v 1b7 800080200
offcore_response.uc_code_reads.l2_hit_near_tile_m v 1b7 1000080200
offcore_response.uc_code_reads.l2_hit_this_tile_e v 1b7 4000200
offcore_response.uc_code_reads.l2_hit_this_tile_f v 1b7 10000200
offcore_response.uc_code_reads.l2_hit_this_tile_m v 1b7 2000200
offcore_response.uc_code_reads.l2_hit_this_tile_s v 1b7 8000200
offcore_response.uc_code_reads.mcdram v 1b7 180600200
offcore_response.uc_code_reads.mcdram_far v 1b7 100400200
offcore_response.uc_code_reads.mcdram_near v 1b7 80200200
offcore_response.uc_code_reads.outstanding v 1b7 4000000200
op_cache_hit_miss.all P 20000078f
op_cache_hit_miss.all_op_cache_accesses MNO 20000078f
op_cache_hit_miss.hit P 20000038f
op_cache_hit_miss.miss P 20000048f
op_cache_hit_miss.op_cache_hit MNO 20000038f
op_cache_hit_miss.op_cache_miss MNO 20000048f
op_retired STUVWX 3a
op_spec STUVWX 3b
other_assists.any jGH 3fc1
other_assists.any_wb_assist ghirs 40c1
other_assists.avx_to_sse ghirs 8c1
other_assists.sse_to_avx ghirs 10c1
packed_int_op_type.all NO ff0d
packed_int_op_type.int128_add NO 10d
packed_int_op_type.int128_aes NO 50d
packed_int_op_type.int128_all NO f0d
packed_int_op_type.int128_clm NO 80d
packed_int_op_type.int128_cmp NO 70d
packed_int_op_type.int128_cvt O 80d
packed_int_op_type.int128_logical NO d0d
packed_int_op_type.int128_mac NO 40d
packed_int_op_type.int128_mov NO a0d
packed_int_op_type.int128_mul NO 30d
packed_int_op_type.int128_other NO e0d
packed_int_op_type.int128_pack NO c0d
packed_int_op_type.int128_sha NO 60d
packed_int_op_type.int128_shift NO 90d
packed_int_op_type.int128_shuffle NO b0d
packed_int_op_type.int128_sub NO 20d
packed_int_op_type.int128_vnni O c0d
packed_int_op_type.int256_add NO 100d
packed_int_op_type.int256_aes O 500d
packed_int_op_type.int256_all NO f00d
packed_int_op_type.int256_cmp NO 700d
packed_int_op_type.int256_cvt O 800d
packed_int_op_type.int256_logical NO d00d
packed_int_op_type.int256_mac NO 400d
packed_int_op_type.int256_mov NO a00d
packed_int_op_type.int256_mul NO 300d
packed_int_op_type.int256_other NO e00d
packed_int_op_type.int256_pack NO c00d
packed_int_op_type.int256_sha O 600d
packed_int_op_type.int256_shift NO 900d
packed_int_op_type.int256_shuffle NO b00d
packed_int_op_type.int256_sub NO 200d
packed_int_op_type.int256_vnni O c00d
page_walker_loads.dtlb_l1 ghirs 11bc
page_walker_loads.dtlb_l1_hit ex 1bc
page_walker_loads.dtlb_l2 ghirs 12bc
page_walker_loads.dtlb_l2_hit ex 2bc
page_walker_loads.dtlb_l3 ghirs 14bc
page_walker_loads.dtlb_memory ghirs 18bc
page_walker_loads.ept_dtlb_l1 rs 41bc
page_walker_loads.ept_dtlb_l2 rs 42bc
page_walker_loads.ept_dtlb_l3 rs 44bc
page_walker_loads.ept_dtlb_memory rs 48bc
page_walker_loads.ept_itlb_l1 rs 81bc
page_walker_loads.ept_itlb_l2 rs 82bc
page_walker_loads.ept_itlb_l3 rs 84bc
page_walker_loads.ept_itlb_memory rs 88bc
page_walker_loads.itlb_l1 ghirs 21bc
page_walker_loads.itlb_l2 ghirs 22bc
page_walker_loads.itlb_l3 ghirs 24bc
page_walker_loads.itlb_memory rs 28bc
page_walks.cycles nvF 305
page_walks.d_side_cycles nvF 105
page_walks.d_side_walks vF 40105
page_walks.i_side_cycles nvF 205
page_walks.i_side_walks vF 40205
page_walks.walks vF 40305
partial_rat_stalls.scoreboard jGH 159
pc_write_retired QVWX c
pc_write_spec RSTUVWX 76
prediction.btclear kB 1e8
prf_spec U 8087
rc_ld_spec RSTUVWX 90
rc_st_spec RSTUVWX 91
recycleq.any_ld v 4003
recycleq.any_st v 8003
recycleq.ld_block_st_forward v 103
recycleq.ld_block_std_notready v 203
recycleq.ld_splits v 803
recycleq.lock v 1003
recycleq.st_splits v 403
recycleq.sta_full v 2003
rehabq.any_ld F 4003
rehabq.any_st F 8003
rehabq.ld_block_st_forward F 103
rehabq.ld_block_std_notready F 203
rehabq.ld_splits F 803
rehabq.lock F 1003
rehabq.st_splits F 403
rehabq.sta_full F 2003
remote_access RSTUV 31
remote_access_rd Q 38
remote_outbound_data_controller_0 - 0
remote_outbound_data_controller_1 - 0
remote_outbound_data_controller_2 - 0
remote_outbound_data_controller_3 - 0
remote_processor_read_data_beats_cs0 - 0
remote_processor_read_data_beats_cs1 - 0
remote_processor_read_data_beats_cs10 - 0
remote_processor_read_data_beats_cs11 - 0
remote_processor_read_data_beats_cs2 - 0
remote_processor_read_data_beats_cs3 - 0
remote_processor_read_data_beats_cs4 - 0
remote_processor_read_data_beats_cs5 - 0
remote_processor_read_data_beats_cs6 - 0
remote_processor_read_data_beats_cs7 - 0
remote_processor_read_data_beats_cs8 - 0
remote_processor_read_data_beats_cs9 - 0
remote_processor_write_data_beats_cs0 - 0
remote_processor_write_data_beats_cs1 - 0
remote_processor_write_data_beats_cs10 - 0
remote_processor_write_data_beats_cs11 - 0
remote_processor_write_data_beats_cs2 - 0
remote_processor_write_data_beats_cs3 - 0
remote_processor_write_data_beats_cs4 - 0
remote_processor_write_data_beats_cs5 - 0
remote_processor_write_data_beats_cs6 - 0
remote_processor_write_data_beats_cs7 - 0
remote_processor_write_data_beats_cs8 - 0
remote_processor_write_data_beats_cs9 - 0
remote_socket_inbound_data_beats_cfi_0 - 0
remote_socket_inbound_data_beats_cfi_1 - 0
remote_socket_inbound_data_beats_cfi_10 - 0
remote_socket_inbound_data_beats_cfi_11 - 0
remote_socket_inbound_data_beats_cfi_12 - 0
remote_socket_inbound_data_beats_cfi_13 - 0
remote_socket_inbound_data_beats_cfi_14 - 0
remote_socket_inbound_data_beats_cfi_15 - 0
remote_socket_inbound_data_beats_cfi_2 - 0
remote_socket_inbound_data_beats_cfi_3 - 0
remote_socket_inbound_data_beats_cfi_4 - 0
remote_socket_inbound_data_beats_cfi_5 - 0
remote_socket_inbound_data_beats_cfi_6 - 0
remote_socket_inbound_data_beats_cfi_7 - 0
remote_socket_inbound_data_beats_cfi_8 - 0
remote_socket_inbound_data_beats_cfi_9 - 0
remote_socket_inf0_inbound_data_beats_ccm0 - 0
remote_socket_inf0_inbound_data_beats_ccm1 - 0
remote_socket_inf0_inbound_data_beats_ccm2 - 0
remote_socket_inf0_inbound_data_beats_ccm3 - 0
remote_socket_inf0_inbound_data_beats_ccm4 - 0
remote_socket_inf0_inbound_data_beats_ccm5 - 0
remote_socket_inf0_inbound_data_beats_ccm6 - 0
remote_socket_inf0_inbound_data_beats_ccm7 - 0
remote_socket_inf0_outbound_data_beats_ccm0 - 0
remote_socket_inf0_outbound_data_beats_ccm1 - 0
remote_socket_inf0_outbound_data_beats_ccm2 - 0
remote_socket_inf0_outbound_data_beats_ccm3 - 0
remote_socket_inf0_outbound_data_beats_ccm4 - 0
remote_socket_inf0_outbound_data_beats_ccm5 - 0
remote_socket_inf0_outbound_data_beats_ccm6 - 0
remote_socket_inf0_outbound_data_beats_ccm7 - 0
remote_socket_inf1_inbound_data_beats_ccm0 - 0
remote_socket_inf1_inbound_data_beats_ccm1 - 0
remote_socket_inf1_inbound_data_beats_ccm2 - 0
remote_socket_inf1_inbound_data_beats_ccm3 - 0
remote_socket_inf1_inbound_data_beats_ccm4 - 0
remote_socket_inf1_inbound_data_beats_ccm5 - 0
remote_socket_inf1_inbound_data_beats_ccm6 - 0
remote_socket_inf1_inbound_data_beats_ccm7 - 0
remote_socket_inf1_outbound_data_beats_ccm0 - 0
remote_socket_inf1_outbound_data_beats_ccm1 - 0
remote_socket_inf1_outbound_data_beats_ccm2 - 0
remote_socket_inf1_outbound_data_beats_ccm3 - 0
remote_socket_inf1_outbound_data_beats_ccm4 - 0
remote_socket_inf1_outbound_data_beats_ccm5 - 0
remote_socket_inf1_outbound_data_beats_ccm6 - 0
remote_socket_inf1_outbound_data_beats_ccm7 - 0
remote_socket_outbound_data_beats_cfi_0 - 0
remote_socket_outbound_data_beats_cfi_1 - 0
remote_socket_outbound_data_beats_cfi_10 - 0
remote_socket_outbound_data_beats_cfi_11 - 0
remote_socket_outbound_data_beats_cfi_12 - 0
remote_socket_outbound_data_beats_cfi_13 - 0
remote_socket_outbound_data_beats_cfi_14 - 0
remote_socket_outbound_data_beats_cfi_15 - 0
remote_socket_outbound_data_beats_cfi_2 - 0
remote_socket_outbound_data_beats_cfi_3 - 0
remote_socket_outbound_data_beats_cfi_4 - 0
remote_socket_outbound_data_beats_cfi_5 - 0
remote_socket_outbound_data_beats_cfi_6 - 0
remote_socket_outbound_data_beats_cfi_7 - 0
remote_socket_outbound_data_beats_cfi_8 - 0
remote_socket_outbound_data_beats_cfi_9 - 0
remote_socket_upstream_read_beats_iom0 - 0
remote_socket_upstream_read_beats_iom1 - 0
remote_socket_upstream_read_beats_iom2 - 0
remote_socket_upstream_read_beats_iom3 - 0
remote_socket_upstream_read_data_beats_io_0 - 0
remote_socket_upstream_read_data_beats_io_1 - 0
remote_socket_upstream_read_data_beats_io_2 - 0
remote_socket_upstream_read_data_beats_io_3 - 0
remote_socket_upstream_read_data_beats_io_4 - 0
remote_socket_upstream_read_data_beats_io_5 - 0
remote_socket_upstream_read_data_beats_io_6 - 0
remote_socket_upstream_read_data_beats_io_7 - 0
remote_socket_upstream_write_beats_iom0 - 0
remote_socket_upstream_write_beats_iom1 - 0
remote_socket_upstream_write_beats_iom2 - 0
remote_socket_upstream_write_beats_iom3 - 0
remote_socket_upstream_write_data_beats_io_0 - 0
remote_socket_upstream_write_data_beats_io_1 - 0
remote_socket_upstream_write_data_beats_io_2 - 0
remote_socket_upstream_write_data_beats_io_3 - 0
remote_socket_upstream_write_data_beats_io_4 - 0
remote_socket_upstream_write_data_beats_io_5 - 0
remote_socket_upstream_write_data_beats_io_6 - 0
remote_socket_upstream_write_data_beats_io_7 - 0
remote_socket_write_data_beats_dram_0 - 0
remote_socket_write_data_beats_dram_1 - 0
remote_socket_write_data_beats_dram_10 - 0
remote_socket_write_data_beats_dram_11 - 0
remote_socket_write_data_beats_dram_2 - 0
remote_socket_write_data_beats_dram_3 - 0
remote_socket_write_data_beats_dram_4 - 0
remote_socket_write_data_beats_dram_5 - 0
remote_socket_write_data_beats_dram_6 - 0
remote_socket_write_data_beats_dram_7 - 0
remote_socket_write_data_beats_dram_8 - 0
remote_socket_write_data_beats_dram_9 - 0
resource_stalls.any ghijrsGH 1a2
resource_stalls.rob ghirs 10a2
resource_stalls.rs ghirs 4a2
resource_stalls.sb aghijmqrstuyCDGHJ 8a2
resource_stalls.scoreboard amqtuyCDJ 2a2
resyncs_or_nc_redirects N 96
rob_misc_events.lbr_inserts ghijrsGH 20cc
rob_misc_events.pause_inst jGH 40cc
rs.empty admqwyAD 7a5
rs.empty_count admqwyAD 18407a5
rs.empty_resource admqwyAD 1a5
rs_empty.count amD 18407a5
rs_empty.cycles amD 7a5
rs_events.empty_cycles ghijrstuCGHJ 15e
rs_events.empty_end ghijrstuCGHJ 184015e
rs_full_stall.all vF 1fcb
rs_full_stall.mec vF 1cb
rtm_retired.aborted ghijmqrstuCDGHJ 4c9
rtm_retired.aborted_events jmqtuCDGHJ 80c9
rtm_retired.aborted_mem jmqtuCDGHJ 8c9
rtm_retired.aborted_memtype jmqtuCDGHJ 40c9
rtm_retired.aborted_misc1 ghirs 8c9
rtm_retired.aborted_misc2 ghirs 10c9
rtm_retired.aborted_misc3 ghirs 20c9
rtm_retired.aborted_misc4 ghirs 40c9
rtm_retired.aborted_misc5 ghirs 80c9
rtm_retired.aborted_timer jGH 10c9
rtm_retired.aborted_unfriendly jmqtuCDGHJ 20c9
rtm_retired.commit ghijmqrstuCDGHJ 2c9
rtm_retired.start ghijmqrstuCDGHJ 1c9
sample_collision RSTUVWX 4003
sample_feed RSTUVWX 4001
sample_feed_br UV 812a
sample_feed_event UV 812e
sample_feed_lat UV 812f
sample_feed_ld UV 812b
sample_feed_op UV 812d
sample_feed_st UV 812c
sample_filtrate RSTUVWX 4002
sample_pop RSTUVWX 4000
serialization.c01_ms_scb bcefkpxzBE 475
serialization.color_stalls bcekxzBE 875
serialization.iq_jeu_scb ekxB 175
serialization.non_c01_ms_scb bcekxzBE 275
simd_inst_spec U 8004
sq_misc.bus_lock admqwyAD 102c
sq_misc.bus_lock tuCJ 10f4
sq_misc.split_lock ghijrsGH 10f4
sq_misc.sq_full tuCJ 4f4
sse_avx_ops_retired.all NO ff0b
sse_avx_ops_retired.mmx_add NO 10b
sse_avx_ops_retired.mmx_aes O 50b
sse_avx_ops_retired.mmx_all NO f0b
sse_avx_ops_retired.mmx_cmp NO 70b
sse_avx_ops_retired.mmx_cvt O 80b
sse_avx_ops_retired.mmx_logical NO d0b
sse_avx_ops_retired.mmx_mac NO 40b
sse_avx_ops_retired.mmx_mov NO a0b
sse_avx_ops_retired.mmx_mul NO 30b
sse_avx_ops_retired.mmx_other NO e0b
sse_avx_ops_retired.mmx_pack NO c0b
sse_avx_ops_retired.mmx_sha O 60b
sse_avx_ops_retired.mmx_shift NO 90b
sse_avx_ops_retired.mmx_shuffle NO b0b
sse_avx_ops_retired.mmx_sub NO 20b
sse_avx_ops_retired.mmx_vnni O c0b
sse_avx_ops_retired.sse_avx_add NO 100b
sse_avx_ops_retired.sse_avx_aes NO 500b
sse_avx_ops_retired.sse_avx_all NO f00b
sse_avx_ops_retired.sse_avx_clm NO 800b
sse_avx_ops_retired.sse_avx_cmp NO 700b
sse_avx_ops_retired.sse_avx_cvt O 800b
sse_avx_ops_retired.sse_avx_logical NO d00b
sse_avx_ops_retired.sse_avx_mac NO 400b
sse_avx_ops_retired.sse_avx_mov NO a00b
sse_avx_ops_retired.sse_avx_mul NO 300b
sse_avx_ops_retired.sse_avx_other NO e00b
sse_avx_ops_retired.sse_avx_pack NO c00b
sse_avx_ops_retired.sse_avx_sha NO 600b
sse_avx_ops_retired.sse_avx_shift NO 900b
sse_avx_ops_retired.sse_avx_shuffle NO b00b
sse_avx_ops_retired.sse_avx_sub NO 200b
sse_avx_ops_retired.sse_avx_vnni O c00b
sse_avx_stalls KLM e0e
st_align_lat TUVWX 4022
st_retired QWX 7
st_spec QRSTUVWX 71
stall STUVWX 3c
stall_backend QRSTUVWX 24
stall_backend_busy UV 816b
stall_backend_cache WX d20d
stall_backend_cpubound UV 816a
stall_backend_ilock U 816c
stall_backend_l1d UV 8165
stall_backend_l2d U 8166
stall_backend_mem STUVWX 4005
stall_backend_membound UV 8164
stall_backend_rename UV 816d
stall_backend_resource WX d20f
stall_backend_st UV 8168
stall_backend_tlb UVX 8167
stall_backend_tlb W d20e
stall_frontend QRSTUVWX 23
stall_frontend_cache WX d20b
stall_frontend_cpubound UV 8160
stall_frontend_flow UV 8161
stall_frontend_flush UV 8162
stall_frontend_l1i UV 8159
stall_frontend_mem UV 815b
stall_frontend_membound UV 8158
stall_frontend_tlb UVX 815c
stall_frontend_tlb W d20c
stall_slot STUVWX 3f
stall_slot_backend STUVWX 3d
stall_slot_frontend STUVWX 3e
stb_stall Q c0
strex_fail_spec RSTUVWX 6e
strex_pass_spec RSTUWX 6d
strex_spec RSTUVWX 6f
sve_inst_spec STUV 8006
sve_ldff_fault_spec STUV 80bd
sve_ldff_spec STUV 80bc
sve_pred_empty_spec STUV 8075
sve_pred_full_spec STUV 8076
sve_pred_not_full_spec TUV 8079
sve_pred_partial_spec STUV 8077
sve_pred_spec STUV 8074
sw_incr QRSTUVWX 0
sw_prefetch_access.any jtuCGHJ f32
sw_prefetch_access.any admqwyAD f40
sw_prefetch_access.nta jtuCGHJ 132
sw_prefetch_access.nta admqwyAD 140
sw_prefetch_access.prefetchw jtuCGHJ 832
sw_prefetch_access.prefetchw admqwyAD 840
sw_prefetch_access.t0 jtuCGHJ 232
sw_prefetch_access.t0 admqwyAD 240
sw_prefetch_access.t1_t2 jtuCGHJ 432
sw_prefetch_access.t1_t2 admqwyAD 440
tlb_flush.dtlb_thread ghijrstuCGHJ 1bd
tlb_flush.stlb_any ghijrstuCGHJ 20bd
tlb_flushes.stlb_any eox 20bd
tlb_l2tlb_l2walk_access Q cc
tlb_l2tlb_l2walk_refill Q cd
tlb_l2tlb_llwalk_access Q ca
tlb_l2tlb_llwalk_refill Q cb
tlb_l2tlb_s2_access Q ce
tlb_l2tlb_s2_refill Q cf
topdown.backend_bound_slots admqtuwyACDJ 2a4
topdown.bad_spec_slots admqwyAD 4a4
topdown.br_mispredict_slots admqwyAD 8a4
topdown.memory_bound_slots admqwyAD 10a4
topdown.slots admqtuwyACDJ 400
topdown.slots_p admqtuwyACDJ 1a4
topdown_bad_speculation.all ekxB 500
topdown_bad_speculation.all lI 673
topdown_bad_speculation.all bcpzE 73
topdown_bad_speculation.all_p efkpxzBE 73
topdown_bad_speculation.fastnuke bcefklpxzBEI 273
topdown_bad_speculation.lsd_mispredict kB 873
topdown_bad_speculation.machine_clears lI 273
topdown_bad_speculation.machine_clears bcefkpxzBE 373
topdown_bad_speculation.mispredict bcefklpxzBEI 473
topdown_bad_speculation.monuke lI 273
topdown_bad_speculation.nuke bcefkpxzBE 173
topdown_be_bound.all ekxB 2a4
topdown_be_bound.all bclpzEI 74
topdown_be_bound.all_non_arch ex 74
topdown_be_bound.all_p ekxB 2a4
topdown_be_bound.all_p fpzE 74
topdown_be_bound.alloc_restrictions bcefklpxzBEI 174
topdown_be_bound.lsd kB 8074
topdown_be_bound.mem_scheduler bcefklpxzBEI 274
topdown_be_bound.non_mem_scheduler bcefklpxzBEI 874
topdown_be_bound.register bcefklpxzBEI 2074
topdown_be_bound.reorder_buffer bcefklpxzBEI 4074
topdown_be_bound.serialization bcefklpxzBEI 1074
topdown_be_bound.store_buffer lI 474
topdown_fe_bound.all ekxB 600
topdown_fe_bound.all bclpzEI 71
topdown_fe_bound.all_non_arch ex 71
topdown_fe_bound.all_p ekxB 19c
topdown_fe_bound.all_p fpzE 71
topdown_fe_bound.branch_detect bcefklpxzBEI 271
topdown_fe_bound.branch_resteer bcefklpxzBEI 4071
topdown_fe_bound.cisc bcefklpxzBEI 171
topdown_fe_bound.decode bcefklpxzBEI 871
topdown_fe_bound.frontend_bandwidth bcefkpxzBE 8d71
topdown_fe_bound.frontend_latency bcefkpxzBE 7271
topdown_fe_bound.icache bcefklpxzBEI 2071
topdown_fe_bound.itlb bcflpzEI 1071
topdown_fe_bound.itlb_miss efkpxzBE 1071
topdown_fe_bound.other bcefklpxzBEI 8071
topdown_fe_bound.predecode bcefklpxzBEI 471
topdown_retiring.all ekxB 700
topdown_retiring.all pzE 72
topdown_retiring.all bclI c2
topdown_retiring.all_non_arch ex 72
topdown_retiring.all_p ekxB 2c2
topdown_retiring.all_p fpzE 72
trb_trig V 400e
trb_wrap TV 400c
trcextout0 TV 4010
trcextout1 TV 4011
trcextout2 TV 4012
trcextout3 TV 4013
ttbr_write_retired QRSTUVWX 1c
tx_exec.misc1 ghijrsGH 15d
tx_exec.misc2 ghijrstuCGHJ 25d
tx_exec.misc3 ghijrstuCGHJ 45d
tx_exec.misc4 ghijrsGH 85d
tx_exec.misc5 ghijrsGH 105d
tx_mem.abort_capacity jGH 254
tx_mem.abort_capacity_read mqtuCDJ 8054
tx_mem.abort_capacity_write ghimqrstuCDJ 254
tx_mem.abort_conflict ghijmqrstuCDGHJ 154
tx_mem.abort_hle_elision_buffer_mismatch ghijrstCGH 1054
tx_mem.abort_hle_elision_buffer_not_empty ghijrstCGH 854
tx_mem.abort_hle_elision_buffer_unsupported_alignment ghijrstCGH 2054
tx_mem.abort_hle_store_to_elided_lock ghijrstCGH 454
tx_mem.hle_elision_buffer_full ghijrstCGH 4054
umc_act_cmd.all - 0
umc_act_cmd.rd - 0
umc_act_cmd.wr - 0
umc_cas_cmd.all - 0
umc_cas_cmd.rd - 0
umc_cas_cmd.wr - 0
umc_data_slot_clks.all - 0
umc_data_slot_clks.rd - 0
umc_data_slot_clks.wr - 0
umc_mem_clk - 0
umc_pchg_cmd.all - 0
umc_pchg_cmd.rd - 0
umc_pchg_cmd.wr - 0
unaligned_ld_spec QRSTUW 68
unaligned_ldst_spec QRSTUW 6a
unaligned_st_spec QRSTUW 69
uop_dispatches_cancelled.simd_prf ghi 3a0
uops_decoded.dec0 tuCJ 156
uops_decoded.dec0_uops admqwyAD 176
uops_dispatched KL 3aa
uops_dispatched.alu dwA 2b2
uops_dispatched.int_eu_all dwA 1b2
uops_dispatched.jmp dwA 40b2
uops_dispatched.load dwA 4b2
uops_dispatched.port_0 tuCJ 1a1
uops_dispatched.port_0 amqyD 1b2
uops_dispatched.port_1 tuCJ 2a1
uops_dispatched.port_1 amqyD 2b2
uops_dispatched.port_2_3 tuCJ 4a1
uops_dispatched.port_2_3_10 amqyD 4b2
uops_dispatched.port_4_9 tuCJ 10a1
uops_dispatched.port_4_9 amqyD 10b2
uops_dispatched.port_5 tuCJ 20a1
uops_dispatched.port_5_11 amqyD 20b2
uops_dispatched.port_6 tuCJ 40a1
uops_dispatched.port_6 amqyD 40b2
uops_dispatched.port_7_8 tuCJ 80a1
uops_dispatched.port_7_8 amqyD 80b2
uops_dispatched.shift dwA 20b2
uops_dispatched.slow dwA 8b2
uops_dispatched.sta dwA 80b2
uops_dispatched.std dwA 10b2
uops_dispatched_port.port_0 ghijrsGH 1a1
uops_dispatched_port.port_1 ghijrsGH 2a1
uops_dispatched_port.port_2 ghijrsGH 4a1
uops_dispatched_port.port_3 ghijrsGH 8a1
uops_dispatched_port.port_4 ghijrsGH 10a1
uops_dispatched_port.port_5 ghijrsGH 20a1
uops_dispatched_port.port_6 ghijrsGH 40a1
uops_dispatched_port.port_7 ghijrsGH 80a1
uops_executed.core ghijmqrstyCDGHJ 2b1
uops_executed.core_cycles_ge_1 aghijmqrstuyCDGHJ 10002b1
uops_executed.core_cycles_ge_2 aghijmqrstuyCDGHJ 20002b1
uops_executed.core_cycles_ge_3 aghijmqrstuyCDGHJ 30002b1
uops_executed.core_cycles_ge_4 aghijmqrstuyCDGHJ 40002b1
uops_executed.core_cycles_none jGH 18002b1
uops_executed.core_cycles_none ghirs 8002b1
uops_executed.cycles_ge_1 admqtuwyACDJ 10001b1
uops_executed.cycles_ge_1_uop_exec ghijrsGH 10001b1
uops_executed.cycles_ge_2 admqtuwyACDJ 20001b1
uops_executed.cycles_ge_2_uops_exec ghijrsGH 20001b1
uops_executed.cycles_ge_3 admqtuwyACDJ 30001b1
uops_executed.cycles_ge_3_uops_exec ghijrsGH 30001b1
uops_executed.cycles_ge_4 admqtuwyACDJ 40001b1
uops_executed.cycles_ge_4_uops_exec ghijrsGH 40001b1
uops_executed.stall_cycles aghijmrstuCDGHJ 18001b1
uops_executed.stalls admqwyAD 18001b1
uops_executed.thread adghijmqtuwyACDGHJ 1b1
uops_executed.x87 adjmqtuwyACDGHJ 10b1
uops_executed_port.port_0 ghirs 1a1
uops_executed_port.port_0_core ghirs 2001a1
uops_executed_port.port_1 ghirs 2a1
uops_executed_port.port_1_core ghirs 2002a1
uops_executed_port.port_2 ghirs 4a1
uops_executed_port.port_2_core ghirs 2004a1
uops_executed_port.port_3 ghirs 8a1
uops_executed_port.port_3_core ghirs 2008a1
uops_executed_port.port_4 ghirs 10a1
uops_executed_port.port_4_core ghirs 2010a1
uops_executed_port.port_5 ghirs 20a1
uops_executed_port.port_5_core ghirs 2020a1
uops_executed_port.port_6 ghirs 40a1
uops_executed_port.port_6_core ghirs 2040a1
uops_executed_port.port_7 ghirs 80a1
uops_executed_port.port_7_core ghirs 2080a1
uops_issued.any ghijrstuCGHJ 10e
uops_issued.any admqwyAD 1ae
uops_issued.any bcefklnopxzBEI e
uops_issued.core_stall_cycles rs 1a0010e
uops_issued.cycles admqwyAD 10001ae
uops_issued.flags_merge ghirs 100e
uops_issued.single_mul ghirs 400e
uops_issued.slow_lea ghijrsGH 200e
uops_issued.stall_cycles ghijrstuCGHJ 180010e
uops_issued.vector_width_mismatch jtuCGHJ 20e
uops_not_delivered.any no 9c
uops_retired KL c1
uops_retired.all vF 10c2
uops_retired.all ghirs 1c2
uops_retired.all bceflpxzBEI c2
uops_retired.any no c2
uops_retired.core_stall_cycles rs 1a001c2
uops_retired.cycles admqwyAD 10002c2
uops_retired.dual_dest kB 10c2
uops_retired.eom kB 1c2
uops_retired.fpdiv kB 40c2
uops_retired.fpdiv bceflnopxzEI 8c2
uops_retired.heavy admqwyAD 1c2
uops_retired.idiv bceflnopxzEI 10c2
uops_retired.idiv kB 80c2
uops_retired.lsd kB 20c2
uops_retired.lsd ex 4c2
uops_retired.macro_fused jGH 4c2
uops_retired.ms bceflnopvxzEFI 1c2
uops_retired.ms kB 4c2
uops_retired.ms admqwyAD 4c2 8
uops_retired.ms_switches dwA 10404c2 8
uops_retired.nano_code B 8c2
uops_retired.packed_simd v 40c2
uops_retired.retire_slots ghijrsGH 2c2
uops_retired.scalar_simd v 20c2
uops_retired.slots admqtuwyACDJ 2c2
uops_retired.stall_cycles ghirs 18001c2
uops_retired.stall_cycles ajmtuCDGHJ 18002c2
uops_retired.stalls admqwyAD 18002c2
uops_retired.total_cycles ghirs 108001c2
uops_retired.total_cycles jGH 108002c2
uops_retired.total_cycles tuCJ a8002c2
uops_retired.x87 ex 20c2
uops_retired.x87 bcflpzEI 2c2
uops_retired.x87 kB c2
vfp_spec QRSTUVWX 75
watchpoint_match WX d60d
wcb_close.full_line_64b OP 150
xi_ccx_sdp_req1 - 0
xi_ccx_sdp_req1.all_l3_miss_req_typs - 0
xi_sys_fill_latency - 0
xq.full dwA 100012d
xq.full_cycles amqyD 100012d
xq_promotion.all ex 7f4
xq_promotion.crds ex 4f4
xq_promotion.drds ex 1f4
xq_promotion.rfos ex 2f4
)"sv;
